! The corrected twin of lost_flag.f90.
program main
  implicit none
  integer :: a(20), i
  logical :: found
  a = [(i, i=1, 20)]
  found = .false.
  !$acc parallel loop reduction(.or.:found)
  do i = 1, 20
    if (a(i) == 7) found = .true.
  end do
  if (.not. found) error stop 1
  print '(a)', 'ok'
end program
