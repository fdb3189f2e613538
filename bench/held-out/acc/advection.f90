! Semi-Lagrangian transport: each cell looks back along the wind, and interpolates there.
program advection
  implicit none
  real, allocatable :: q(:, :, :), next(:, :, :), u(:, :), v(:, :)
  real :: x, y, a, b
  integer :: n, i, j, k, step, i0, j0, i1, j1

  n = 200 + command_argument_count()
  allocate (q(n, n, 12), next(n, n, 12), u(n, n), v(n, n))
  do concurrent(j=1:n, i=1:n)
    u(i, j) = 3*sin(6.2831853*j/n)
    v(i, j) = 2*cos(6.2831853*i/n)
    q(i, j, :) = [(1 + sin(0.05*i + k)*cos(0.03*j), k=1, 12)]
  end do
  !$acc data copy(q) copyin(u, v) create(next)
  do step = 1, 200
    !$acc parallel loop collapse(3)
    !$omp parallel do collapse(2) private(x, y, a, b, i0, j0, i1, j1)
    do k = 1, 12
      do j = 1, n
        do i = 1, n
          x = i - u(i, j); y = j - v(i, j)
          i0 = floor(x); j0 = floor(y)
          a = x - i0; b = y - j0
          i1 = 1 + modulo(i0, n); j1 = 1 + modulo(j0, n)
          i0 = 1 + modulo(i0 - 1, n); j0 = 1 + modulo(j0 - 1, n)
          next(i, j, k) = (1 - b)*((1 - a)*q(i0, j0, k) + a*q(i1, j0, k)) + b*((1 - a)*q(i0, j1, k) + a*q(i1, j1, k))
        end do
      end do
    end do
    !$acc kernels
    !$omp parallel workshare
    q(:, :, :) = next
    !$omp end parallel workshare
    !$acc end kernels
  end do
  !$acc end data
  print '(a, es12.3)', 'result', sum(real(q, kind(1d0))**2)
end program
