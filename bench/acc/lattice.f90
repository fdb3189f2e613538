! Lattice Boltzmann flow: short inner loops over the directions, a private array, and periodic neighbours.
program lattice
  implicit none
  integer, parameter :: ex(9) = [0, 1, 0, -1, 0, 1, -1, -1, 1], ey(9) = [0, 0, 1, 0, -1, 1, 1, -1, -1]
  real, parameter :: w(9) = [16, 4, 4, 4, 4, 1, 1, 1, 1]/36.0
  real, allocatable :: f(:, :, :), g(:, :, :)
  real :: local(9), rho, u, v, along
  integer :: n, i, j, q, step

  n = 250 + command_argument_count()
  allocate (f(n, n, 9), g(0:n + 1, 0:n + 1, 9))
  do concurrent(q=1:9, j=1:n, i=1:n)
    f(i, j, q) = w(q)*(1 + 0.1*ex(q)*sin(6.2831853*j/n) + 0.01*cos(6.2831853*i/n))
  end do
  !$acc data copy(f) create(g)
  do step = 1, 600
    !$acc parallel loop collapse(3)
    !$omp parallel do collapse(2)
    do q = 1, 9
      do j = 0, n + 1
        do i = 0, n + 1
          g(i, j, q) = f(merge(n, merge(1, i, i > n), i < 1), modulo(j - 1, n) + 1, q)
        end do
      end do
    end do
    !$acc parallel loop collapse(2) private(local)
    !$omp parallel do
    do j = 1, n
      !$omp simd private(local, rho, u, v, along)
      do i = 1, n
        rho = 0; u = 0; v = 0
        do q = 1, 9
          local(q) = g(i - ex(q), j - ey(q), q)
          rho = rho + local(q)
          u = u + ex(q)*local(q)
          v = v + ey(q)*local(q)
        end do
        u = u/rho; v = v/rho
        do q = 1, 9
          along = 3*(ex(q)*u + ey(q)*v)
          f(i, j, q) = local(q) + 1.2*(w(q)*rho*(1 + along + along**2/2 - 1.5*(u*u + v*v)) - local(q))
        end do
      end do
    end do
  end do
  !$acc end data
  print '(a, es12.3)', 'result', sum(real(f(:, :, 2), kind(1d0))**2)
end program
