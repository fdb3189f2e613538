! Implied DO lists, which may be transferred as sections only where nothing shows the difference.
program implied_loops
  implicit none
  integer :: table(3, 4), chain(4), i, j, status
  character(40) :: line

  table = reshape([(i, i=1, 12)], [3, 4])
  write (line, '(*(i0, 1x))') ((table(i, j), j=4, 1, -2), i=1, 2), (table(i, i), i=1, 3), (table(i, 1), i=5, 4)
  if (line /= '10 4 11 5 1 5 9' .or. i /= 5 .or. j /= 0) error stop 1

  line = '20,,40'
  read (line, *) (table(2, j), j=1, 3)
  if (any(table(2, :) /= [20, 5, 40, 11]) .or. j /= 4) error stop 2

  ! The first value changes where the second goes.
  line = '3 7'
  table(1, 1) = 1
  read (line, *) (table(table(1, 1), j), j=1, 2)
  if (table(3, 2) /= 7) error stop 3

  read (line, *, iostat=status) (chain(i), i=1, 4)
  if (status >= 0 .or. i /= 3) error stop 4 ! only Oxfort: the standard leaves `i` undefined (12.11.3)
end program
