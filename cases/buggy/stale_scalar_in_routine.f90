! A routine reads the device's copy of a module scalar that only the host has set.
module physics
  implicit none
  real :: gravity = 1
  !$acc declare copyin(gravity)
contains
  real function force(mass)
    !$acc routine seq
    real, intent(in) :: mass
    force = mass*gravity ! BUG: gravity, help: update device(gravity)
  end function
end module
program main
  use physics
  implicit none
  real :: f(8)
  integer :: i
  gravity = 10
  !$acc parallel loop copyout(f)
  do i = 1, 8
    f(i) = force(real(i))
  end do
  if (f(8) /= 80) error stop 1
  print '(a)', 'ok'
end program
