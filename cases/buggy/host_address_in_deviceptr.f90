! A callee expects a device address, and gets the host's.
program main
  implicit none
  real :: a(10)
  !$acc data copyout(a)
  call fill(a)
  !$acc end data
  if (any(a /= 1)) error stop 1
  print '(a)', 'ok'
contains
  subroutine fill(x)
    real :: x(10)
    integer :: i
    !$acc parallel loop deviceptr(x)
    do i = 1, 10
      x(i) = 1 ! BUG: x, help: use_device
    end do
  end subroutine
end program
