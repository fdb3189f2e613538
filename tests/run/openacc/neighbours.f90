! flags: -fopenacc
! Regions that may become one, and nests whose loops are in the wrong order for their arrays.
program neighbours
  implicit none
  integer, allocatable :: a(:), b(:), grid(:, :, :)
  integer :: n, i, j, k, total, largest
  n = 30000 + command_argument_count()
  allocate (a(n + 1), b(n), source=1)
  !$acc parallel loop
  do i = 1, n
    a(i) = mod(i, 3)
  end do
  total = 0
  !$acc parallel loop reduction(+:total)
  do i = 1, n
    total = total + a(i)*b(i)
  end do
  ! This one needs the whole sum, and the next its neighbours' results.
  !$acc parallel loop
  do i = 1, n
    a(i) = a(i) + total
  end do
  !$acc parallel loop
  do i = 1, n
    b(i) = a(i + 1) - a(i)
  end do
  if (total /= n .or. any(b(:n - 1) /= [(mod(i + 1, 3) - mod(i, 3), i=1, n - 1)]) .or. b(n) /= 1 - n) error stop 1

  n = 35 + command_argument_count()
  allocate (grid(n, 3, n + 1), source=-1)
  largest = 0
  !$acc parallel loop collapse(3) reduction(max:largest)
  do i = 2, n
    do j = 3, 1, -2
      do k = 1, n
        grid(i, j, k) = i + 100*j + 1000*k
        largest = max(largest, grid(i, j, k))
      end do
    end do
  end do
  if (largest /= 1001*n + 300 .or. grid(2, 1, 7) /= 7102 .or. count(grid > 0) /= 2*n*(n - 1)) error stop 2
end program
