! An initial value makes a routine's local variable saved, and so shared.
module shapes
  implicit none
contains
  real function area(r)
    !$acc routine seq
    real, intent(in) :: r
    real :: square = 0
    square = r*r ! BUG: square, help: saved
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
