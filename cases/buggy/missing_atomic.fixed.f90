! The corrected twin of missing_atomic.f90.
program main
  implicit none
  integer :: bins(4), key(40), i
  key = [(mod(i, 4) + 1, i=1, 40)]
  bins = 0
  !$acc parallel loop
  do i = 1, 40
    !$acc atomic
    bins(key(i)) = bins(key(i)) + 1
  end do
  if (any(bins /= 10)) error stop 1
  print '(a)', 'ok'
end program
