! flags: -march=native
! Serial loops around inner ones run as lanes only if their iterations are independent.
program outer_lanes
  implicit none
  integer :: n, i, j, k, found, last
  integer, allocatable :: a(:, :), b(:, :), c(:, :), x(:)
  real :: s

  n = 77 + command_argument_count()
  a = reshape([(mod(i, 11), i=1, n*n)], [n, n])
  b = transpose(a) - 3
  allocate (c(n, n), x(0:n))
  do j = 1, n
    do i = 1, n
      s = 0
      do k = 1, n
        s = s + a(i, k)*b(k, j)
      end do
      c(i, j) = nint(s)
    end do
  end do
  if (any(c /= matmul(a, b)) .or. i /= n + 1 .or. j /= n + 1) error stop 1

  ! Each iteration needs the last one's result.
  x(0) = 0
  do i = 1, n
    x(i) = x(i - 1)
    do k = 1, n
      x(i) = x(i) + a(i, k)
    end do
  end do
  if (x(n) /= sum(a)) error stop 2

  found = 0
  do i = 1, n
    do k = 1, n
      if (a(i, k) + k > 12) exit
    end do
    found = found + k
  end do
  if (found /= sum([(findloc(a(i, :) + [(k, k=1, n)] > 12, .true., 1), i=1, n)])) error stop 3

  ! The last iteration's scalars are used afterwards.
  do i = 1, n
    last = 0
    do k = 1, i
      last = last + a(i, k)
    end do
    x(i) = last
  end do
  if (last /= sum(a(n, :)) .or. k /= n + 1 .or. x(2) /= sum(a(2, :2))) error stop 4

  do i = 1, n
    j = i + 1
    if (j > n) j = 1
    c(i, 1) = x(j)
  end do
  if (any(c(:, 1) /= cshift(x(1:), 1))) error stop 5
end program
