! The corrected twin of unset_create.f90.
program main
  implicit none
  real, allocatable :: x(:, :), y(:, :)
  allocate (x(4, 5), y(4, 5), source=3.0)
  !$acc kernels copyin(x) copyout(y)
  y = 2*x
  !$acc end kernels
  if (any(y /= 6)) error stop 1
  print '(a)', 'ok'
end program
