! A clause reduces one element, and the loop gathers into another too.
program main
  implicit none
  integer :: stats(3), i
  stats = 0
  !$acc parallel loop reduction(+:stats(1))
  do i = 1, 20
    stats(1) = stats(1) + i
    stats(3) = max(stats(3), i) ! BUG: stats
  end do
  if (any(stats /= [210, 0, 20])) error stop 1
  print '(a)', 'ok'
end program
