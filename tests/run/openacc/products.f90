! flags: -fopenacc
! Nests whose rows are shared in parts, taken several at a time, aligned, or stored past the caches.
program products
  implicit none
  integer, allocatable :: a(:, :), b(:, :), c(:, :), d(:, :), big(:)
  integer :: rows, columns, i, j, k, s, total

  do columns = 1, 23, 2
    rows = 70 + columns
    a = reshape([(mod(i, 7), i=1, rows*30)], [rows, 30])
    b = reshape([(mod(i, 5), i=1, 30*columns)], [30, columns])
    c = spread(spread(1, 1, rows), 2, columns)
    d = c
    total = 0
    !$acc parallel loop collapse(2) num_gangs(3) reduction(+:total)
    do j = 1, columns
      do i = 1, rows
        s = 0
        !$acc loop seq
        do k = 1, size(b, 1)
          s = s + a(i, k)*b(k, j)
        end do
        c(i, j) = c(i, j) + s
        total = total + s
      end do
    end do
    !$acc parallel loop gang
    do j = 1, columns
      !$acc loop vector
      do i = j/6 + 1, rows
        do k = 1, min(30, 20 + j)
          d(i, j) = d(i, j) + a(i, k)*b(k, j)
        end do
      end do
    end do
    if (any(c /= 1 + matmul(a, b)) .or. total /= sum(c - 1)) error stop 1
    do j = 1, columns
      k = min(30, 20 + j)
      if (any(d(:j/6, j) /= 1) .or. any(d(j/6 + 1:, j) /= 1 + matmul(a(j/6 + 1:, :k), b(:k, j)))) error stop 2
    end do
  end do

  allocate (big(9000000), source=0)
  !$acc parallel loop copy(big)
  do i = 4, size(big) - 1
    big(i) = i
  end do
  if (any(big(:5) /= [0, 0, 0, 4, 5]) .or. sum(int(big, 8)) /= 8999999*4500000_8 - 6) error stop 3
end program
