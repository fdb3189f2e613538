! The corrected twin of stale_scalar_in_routine.f90.
module physics
  implicit none
  real :: gravity = 1
  !$acc declare copyin(gravity)
contains
  real function force(mass)
    !$acc routine seq
    real, intent(in) :: mass
    force = mass*gravity
  end function
end module
program main
  use physics
  implicit none
  real :: f(8)
  integer :: i
  gravity = 10
  !$acc update device(gravity)
  !$acc parallel loop copyout(f)
  do i = 1, 8
    f(i) = force(real(i))
  end do
  if (f(8) /= 80) error stop 1
  print '(a)', 'ok'
end program
