! The corrected twin of firstprivate_array_stale.f90.
program main
  implicit none
  integer :: weights(3), a(10), i
  weights = 0
  !$acc data copyin(weights) copyout(a)
  !$acc kernels
  weights = 2
  !$acc end kernels
  !$acc update self(weights)
  !$acc parallel loop firstprivate(weights)
  do i = 1, 10
    a(i) = sum(weights)
  end do
  !$acc end data
  if (any(a /= 6)) error stop 1
  print '(a)', 'ok'
end program
