! The shortest routes between all pairs of places, in tiles.
program routes
  implicit none
  integer, allocatable :: d(:, :), via(:, :)
  integer :: n, i, j, k, r
  n = 400 + command_argument_count(); allocate (d(n, n), via(n, n))
  do r = 1, 6
    do concurrent(j=1:n, i=1:n)
      d(i, j) = merge(0, 1 + mod(i*37 + j*101 + i*j*r, 997), i == j); via(i, j) = 0
    end do
    !$acc data copy(d, via)
    do k = 1, n
      !$acc parallel loop tile(32, 4)
      !$omp parallel do
      do j = 1, n
        do i = 1, n
          if (d(i, k) + d(k, j) < d(i, j)) then
            d(i, j) = d(i, k) + d(k, j); via(i, j) = k
          end if
        end do
      end do
    end do
    !$acc end data
  end do
  print '(a, i16)', 'result', sum(d) + sum(via)
end program
