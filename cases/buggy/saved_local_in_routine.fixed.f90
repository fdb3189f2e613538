! The corrected twin of saved_local_in_routine.f90.
module shapes
  implicit none
contains
  real function area(r)
    !$acc routine seq
    real, intent(in) :: r
    real :: square
    square = r*r
    area = 3*square
  end function
end module
program main
  use shapes
  implicit none
  real :: a(20)
  integer :: i
  !$acc parallel loop copyout(a)
  do i = 1, 20
    a(i) = area(real(i))
  end do
  if (a(2) /= 12) error stop 1
  print '(a)', 'ok'
end program
