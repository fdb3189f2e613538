module shared
  integer :: halves(2)
  integer(8) :: both
  equivalence (halves, both)
  data halves /1, 1/
end module

block data defaults
  common /state/ count, limits(2)
  integer count
  data count, limits /3, 10, 20/
end block data

subroutine other_view
  common /state/ words(4)
  common first, second
  integer words
  if (any(words(:3) /= [3, 10, 20])) error stop 1
  words(4) = 99
  second = 2 * first
end subroutine

subroutine overlapping
  character(4) :: left, right
  character(1) :: letters(7)
  equivalence (left(4:4), right(1:1)), (letters(1), left)
  left = 'abcd'
  right(2:) = 'efg'
  if (right /= 'defg' .or. letters(7) /= 'g') error stop 2
end subroutine

program association
  use shared
  common /state/ n, low, high
  common // x(2)
  integer :: high, tail(2)
  ! This makes the block one word longer.
  equivalence (high, tail)
  x(1) = 1.5
  call other_view
  if (n /= 3 .or. tail(1) /= 20 .or. tail(2) /= 99 .or. x(2) /= 3) error stop 3
  if (both /= 2_8**32 + 1) error stop 4
  call overlapping
end program
