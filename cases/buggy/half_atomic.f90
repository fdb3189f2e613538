! Only one of two updates of a counter is atomic.
program main
  implicit none
  integer :: counts(1), i
  counts = 0
  !$acc parallel loop copy(counts)
  do i = 1, 20
    if (i == 1) then
      counts(1) = counts(1) + 5 ! BUG: counts
    else
      !$acc atomic update
      counts(1) = counts(1) + 1
    end if
  end do
  if (counts(1) /= 24) error stop 1
  print '(a)', 'ok'
end program
