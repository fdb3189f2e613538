! flags: -fopenacc -facc-lenient
! The second loop needs all of the first, and no gang waits for another.
program crossing_gangs
  implicit none
  integer, parameter :: n = 300
  integer :: table(n, n), sums(n), i, j
  table = 0
  !$acc parallel copy(table) copyout(sums)
  !$acc loop gang vector collapse(2)
  do j = 1, n
    do i = 1, n
      table(i, j) = j
    end do
  end do
  !$acc loop gang vector
  do i = 1, n
    sums(i) = sum(table(i, :))
  end do
  !$acc end parallel
  if (any(sums /= n * (n + 1) / 2)) error stop
end program
