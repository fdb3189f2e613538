! The iterations of DO CONCURRENT may update the same elements of an array that is reduced (11.1.7.5).
program concurrent_totals
  implicit none
  integer, parameter :: n = 3000
  integer :: i, slot(n), bins(0:2)
  slot = [(mod(i, 3), i = 1, n)]
  bins = 0
  do concurrent (i = 1:n) reduce(+:bins)
    bins(slot(i)) = bins(slot(i)) + 1
    bins(mod(i, 2)) = bins(mod(i, 2)) + 2
  end do
  if (any(bins /= [n/3 + n, n/3 + n, n/3])) error stop 1
end program
