! Least squares by Gram and Schmidt, in array syntax, and a covariance with SPREAD.
program squares
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), allocatable :: a(:, :), r(:, :), c(:, :)
  integer :: m, n, i, j, k, round
  real(dp) :: total
  m = 600 + command_argument_count(); n = 150; total = 0
  allocate (a(m, n), r(n, n))
  do round = 1, 16
    forall (i=1:m, j=1:n) a(i, j) = 1/(1.0_dp + abs(i - 4*j + round))
    a = a - spread(sum(a, 1)/m, 1, m)
    c = matmul(transpose(a), a)
    r = 0
    do k = 1, n
      r(k, k) = norm2(a(:, k)); a(:, k) = a(:, k)/r(k, k)
      do j = k + 1, n
        r(k, j) = dot_product(a(:, k), a(:, j))
        a(:, j) = a(:, j) - r(k, j)*a(:, k)
      end do
    end do
    do k = n, 1, -1
      c(k, :) = (c(k, :) - matmul(r(k, k + 1:), c(k + 1:, :)))/r(k, k)
    end do
    total = total + sum(abs(c))
  end do
  print '(a, es20.6)', 'result', total
end program
