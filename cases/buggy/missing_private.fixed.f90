! The corrected twin of missing_private.f90.
program main
  implicit none
  real :: a(16), flux(2)
  integer :: i
  !$acc parallel loop private(flux)
  do i = 1, 16
    flux(1) = i
    flux(2) = 1
    a(i) = flux(1) + flux(2)
  end do
  if (a(16) /= 17) error stop 1
  print '(a)', 'ok'
end program
