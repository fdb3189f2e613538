! The corrected twin of stale_reduction_result.f90.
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
  !$acc update self(residual)
  if (residual /= 9) error stop 1
  !$acc end data
  print '(a)', 'ok'
end program
