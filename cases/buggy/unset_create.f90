! An input is created where it should be copied in.
program main
  implicit none
  real, allocatable :: x(:, :), y(:, :)
  allocate (x(4, 5), y(4, 5), source=3.0)
  !$acc kernels create(x) copyout(y)
  y = 2*x ! BUG: x, help: copyin
  !$acc end kernels
  if (any(y /= 6)) error stop 1
  print '(a)', 'ok'
end program
