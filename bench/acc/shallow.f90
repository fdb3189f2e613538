! Shallow water on a staggered grid: several sweeps in each `kernels` region, and array syntax.
program shallow
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: dt = 0.05_dp, g = 9.8_dp
  real(dp), allocatable, dimension(:, :) :: h, u, v, fx, fy
  integer :: n, i, j, step

  n = 700 + command_argument_count()
  allocate (h(n, n), u(0:n, n), v(n, 0:n), fx(0:n, n), fy(n, 0:n), source=0.0_dp)
  do concurrent(j=1:n, i=1:n)
    h(i, j) = 1 + 0.1_dp*exp(-((i - 0.4_dp*n)**2 + (j - 0.6_dp*n)**2)/900)
  end do
  !$acc data copy(h) copyin(u, v, fx, fy)
  do step = 1, 500
    !$acc kernels
    !$omp parallel workshare
    u(1:n - 1, :) = u(1:n - 1, :) - dt*g*(h(2:, :) - h(:n - 1, :))
    v(:, 1:n - 1) = v(:, 1:n - 1) - dt*g*(h(:, 2:) - h(:, :n - 1))
    !$omp end parallel workshare
    !$omp parallel do
    do j = 1, n
      do i = 1, n - 1
        fx(i, j) = u(i, j)*merge(h(i, j), h(i + 1, j), u(i, j) > 0)
      end do
    end do
    !$omp parallel do
    do j = 1, n - 1
      do i = 1, n
        if (v(i, j) > 0) then
          fy(i, j) = v(i, j)*h(i, j)
        else
          fy(i, j) = v(i, j)*h(i, j + 1)
        end if
      end do
    end do
    !$omp parallel do
    do j = 1, n
      do i = 1, n
        h(i, j) = h(i, j) - dt*(fx(i, j) - fx(i - 1, j) + fy(i, j) - fy(i, j - 1))
      end do
    end do
    !$acc end kernels
  end do
  !$acc end data
  print '(a, es24.15)', 'result', sum(h**2)
end program
