! Particles, each a record, pushed by a field that is interpolated from a grid.
program charges
  implicit none
  type particle
    real :: x(3), v(3), q, m
  end type
  type(particle), allocatable :: p(:)
  real, allocatable :: e(:, :, :)
  real :: w(2), f(2)
  integer :: n, i, j, k, s, c(2)
  n = 50000 + command_argument_count()
  p = [(particle([32 + 25*sin(1.0*i), 32 + 25*cos(1.3*i), 0.0], 0.0, 1.0, 2.0), i=1, n)]
  allocate (e(2, 0:64, 0:64))
  do concurrent(j=0:64, i=0:64)
    e(:, i, j) = 0.01*[32 - i, 32 - j]
  end do
  !$acc data copy(p) copyin(e)
  do s = 1, 600
    !$acc parallel loop private(w, f, c)
    !$omp parallel do private(w, f, c)
    do k = 1, n
      c = floor(p(k)%x(:2)); w = p(k)%x(:2) - c
      f = (1 - w(2))*((1 - w(1))*e(:, c(1), c(2)) + w(1)*e(:, c(1) + 1, c(2))) &
          + w(2)*((1 - w(1))*e(:, c(1), c(2) + 1) + w(1)*e(:, c(1) + 1, c(2) + 1))
      p(k)%v(:2) = p(k)%v(:2) + 0.1*p(k)%q/p(k)%m*f
      p(k)%x = p(k)%x + 0.1*p(k)%v
    end do
  end do
  !$acc end data
  print '(a, es20.3)', 'result', sum(real(p%v(1), 8)**2)
end program
