! A reduction's variable is present, so its result stays on the device.
program main
  implicit none
  real :: residual
  integer :: i
  residual = 0
  !$acc data copyin(residual)
  !$acc parallel loop reduction(max:residual)
  do i = 1, 9
    residual = max(residual, real(i))
  end do
  if (residual /= 9) error stop 1 ! BUG: residual, help: update self(residual)
  !$acc end data
  print '(a)', 'ok'
end program
