! A shock tube in array syntax, with shifts.
program gas
  implicit none
  real, allocatable :: d(:), p(:), v(:), x(:), c(:), f(:, :), dx(:)
  real :: dt
  integer :: n, s, k(1)
  n = 5000 + command_argument_count()
  x = [(real(s)/n, s=0, n)]; d = merge(1.0, 0.125, x(2:) < 0.5); p = merge(1.0, 0.1, x(2:) < 0.5); v = 0*d
  do s = 1, 4000
    dx = x(2:) - x(:n); c = sqrt(1.4*p/d)
    k = minloc(dx/(abs(v) + c)); dt = 0.3*dx(k(1))/(abs(v(k(1))) + c(k(1)))
    f = reshape([d*v, d*v*v + p], [n, 2])
    v = (0.5*(eoshift(d*v, 1, 0.0) + eoshift(d*v, -1, 0.0)) &
         - 0.5*dt/dx*(eoshift(f(:, 2), 1, f(n, 2)) - eoshift(f(:, 2), -1, f(1, 2))))
    d = 0.5*(eoshift(d, 1, d(n)) + eoshift(d, -1, d(1))) - 0.5*dt/dx*(cshift(f(:, 1), 1) - cshift(f(:, 1), -1))
    v = v/d; p = d**1.4
  end do
  print '(a, es12.2)', 'result', sum(d*abs(v))
end program
