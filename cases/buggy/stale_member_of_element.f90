! The host changes one member of an element of a mapped array.
program main
  implicit none
  type :: body
    real :: x, mass
  end type
  type(body) :: bodies(10)
  real :: total
  integer :: i
  bodies = body(0, 1)
  total = 0
  !$acc data copyin(bodies)
  bodies(4)%mass = 11
  !$acc parallel loop reduction(+:total)
  do i = 1, 10
    total = total + bodies(i)%mass + bodies(i)%x ! BUG: mass
  end do
  !$acc end data
  if (total /= 20) error stop 1
  print '(a)', 'ok'
end program
