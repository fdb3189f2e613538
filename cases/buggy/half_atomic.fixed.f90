! The corrected twin of half_atomic.f90.
program main
  implicit none
  integer :: counts(1), i
  counts = 0
  !$acc parallel loop copy(counts)
  do i = 1, 20
    if (i == 1) then
      !$acc atomic update
      counts(1) = counts(1) + 5
    else
      !$acc atomic update
      counts(1) = counts(1) + 1
    end if
  end do
  if (counts(1) /= 24) error stop 1
  print '(a)', 'ok'
end program
