! All iterations share one work array.
program main
  implicit none
  real :: a(16), flux(2)
  integer :: i
  !$acc parallel loop
  do i = 1, 16
    flux(1) = i ! BUG: flux, help: private(flux)
    flux(2) = 1
    a(i) = flux(1) + flux(2)
  end do
  if (a(16) /= 17) error stop 1
  print '(a)', 'ok'
end program
