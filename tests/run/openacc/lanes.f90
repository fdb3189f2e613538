! flags: -fopenacc -march=native
! Vector loops around inner loops, with a last strip that is not full.
program lanes
  use ieee_arithmetic
  implicit none
  integer, parameter :: n = 301, levels = 24
  real(8) :: lower(n, levels), rhs(n, levels), x(n, levels), scratch(levels), pivot, most
  integer :: top(n), i, k

  do concurrent(i=1:n, k=1:levels)
    lower(i, k) = -1/real(2 + mod(i + k, 3), 8)
    x(i, k) = mod(i*k, 7)
  end do
  top = [(1 + mod(i, 9), i=1, n)]
  rhs = 2*x
  rhs(:, 2:) = rhs(:, 2:) + lower(:, 2:)*x(:, :levels - 1)
  rhs(:, :levels - 1) = rhs(:, :levels - 1) - x(:, 2:)

  ! A tridiagonal solve in each column.
  !$acc parallel loop gang vector private(scratch)
  do i = 1, n
    pivot = 2
    rhs(i, 1) = rhs(i, 1)/pivot
    do k = 2, levels
      scratch(k) = -1/pivot
      pivot = 2 - lower(i, k)*scratch(k)
      rhs(i, k) = (rhs(i, k) - lower(i, k)*rhs(i, k - 1))/pivot
    end do
    do k = levels - 1, 1, -1
      rhs(i, k) = rhs(i, k) - scratch(k + 1)*rhs(i, k + 1)
    end do
  end do
  if (maxval(abs(rhs - x)) > 1d-12) error stop 1

  x = 1
  !$acc parallel loop
  do i = 1, n
    if (mod(i, 4) == 0) cycle
    do k = top(i) + 1, levels
      x(i, k) = x(i, k - 1) + 1
    end do
  end do
  if (any(x(:, levels) /= [(merge(1, levels - top(i) + 1, mod(i, 4) == 0), i=1, n)])) error stop 2

  ! A NaN does not hide the largest number.
  x(:, 1) = [(min(i, n - i), i=1, n)]
  x(200:260, 1) = ieee_value(most, ieee_quiet_nan)
  most = 0
  !$acc parallel loop reduction(max:most)
  do i = 1, n
    most = max(most, x(i, 1))
  end do
  if (most /= 150) error stop 3
end program
