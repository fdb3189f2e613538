! A region sets its own copy of a flag.
program main
  implicit none
  integer :: a(20), i
  logical :: found
  a = [(i, i=1, 20)]
  found = .false.
  !$acc parallel loop
  do i = 1, 20
    if (a(i) == 7) found = .true.
  end do
  if (.not. found) error stop 1 ! BUG: found, help: reduction
  print '(a)', 'ok'
end program
