! flags: -acc=multicore,separate
! The cores work on copies, in regions and in the routines that those call.
module table
  implicit none
  integer :: bias = 1
  integer, allocatable :: weights(:)
  !$acc declare create(bias, weights)
contains
  integer function weigh(i)
    !$acc routine seq
    integer, intent(in) :: i
    weigh = weights(i) + bias
  end function
end module

program main
  use table
  implicit none
  integer, parameter :: n = 100000
  integer :: input(n), total, i
  input = 3
  !$acc enter data create(input)
  !$acc kernels
  input = 0
  !$acc end kernels
  if (any(input /= 3)) error stop 1
  !$acc update device(input)

  allocate (weights(n), source=2)
  !$acc update device(weights)
  weights = 50
  bias = 50
  total = 0
  !$acc parallel loop num_gangs(4) reduction(+:total)
  do i = 1, n
    total = total + input(i)*weigh(i)
  end do
  if (total /= 9*n .or. weigh(1) /= 100) error stop 2
  !$acc serial if(.false.) copyout(total)
  total = weigh(1)
  !$acc end serial
  if (total /= 100) error stop 3
  !$acc exit data delete(input)
  deallocate (weights)
end program
