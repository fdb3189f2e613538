! The corrected twin of other_element_not_reduced.f90.
program main
  implicit none
  integer :: stats(3), i
  stats = 0
  !$acc parallel loop reduction(+:stats(1)) reduction(max:stats(3))
  do i = 1, 20
    stats(1) = stats(1) + i
    stats(3) = max(stats(3), i)
  end do
  if (any(stats /= [210, 0, 20])) error stop 1
  print '(a)', 'ok'
end program
