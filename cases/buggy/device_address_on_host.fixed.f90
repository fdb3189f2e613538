! The corrected twin of device_address_on_host.f90.
program main
  implicit none
  real :: a(10), first
  a = 1
  !$acc data copyin(a)
  call peek(a)
  !$acc end data
  if (first /= 1) error stop 1
  print '(a)', 'ok'
contains
  subroutine peek(x)
    real :: x(10)
    first = x(1)
  end subroutine
end program
