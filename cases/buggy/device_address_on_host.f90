! Host code is called where it gets a device address.
program main
  implicit none
  real :: a(10), first
  a = 1
  !$acc data copyin(a)
  !$acc host_data use_device(a)
  call peek(a)
  !$acc end host_data
  !$acc end data
  if (first /= 1) error stop 1
  print '(a)', 'ok'
contains
  subroutine peek(x)
    real :: x(10)
    first = x(1) ! BUG: x, help: host_data
  end subroutine
end program
