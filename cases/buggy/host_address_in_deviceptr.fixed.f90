! The corrected twin of host_address_in_deviceptr.f90.
program main
  implicit none
  real :: a(10)
  !$acc data copyout(a)
  !$acc host_data use_device(a)
  call fill(a)
  !$acc end host_data
  !$acc end data
  if (any(a /= 1)) error stop 1
  print '(a)', 'ok'
contains
  subroutine fill(x)
    real :: x(10)
    integer :: i
    !$acc parallel loop deviceptr(x)
    do i = 1, 10
      x(i) = 1
    end do
  end subroutine
end program
