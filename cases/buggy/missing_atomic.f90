! Iterations count into the same bins.
program main
  implicit none
  integer :: bins(4), key(40), i
  key = [(mod(i, 4) + 1, i=1, 40)]
  bins = 0
  !$acc parallel loop
  do i = 1, 40
    bins(key(i)) = bins(key(i)) + 1 ! BUG: bins, help: atomic
  end do
  if (any(bins /= 10)) error stop 1
  print '(a)', 'ok'
end program
