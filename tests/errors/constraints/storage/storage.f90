subroutine data_statements
  integer :: a(3), b(2), c(2), d = 1
  integer, allocatable :: e
  data a /1, 2/ ! error: more variables than values
  data b /1, 2, 3/ ! error: more values than variables
  data (c(i), i = 1, 3) /3*0/ ! error: outside the bounds ! warning: bounds
  data d /2/ ! error: already has an initial value
  data e /1/ ! error: cannot be initialised by DATA
end subroutine

subroutine blocks(dummy)
  type :: loose
    integer :: i
  end type
  type(loose) :: t
  real :: a(2), b(2), before(3)
  common /one/ dummy ! error: cannot be in COMMON
  common /two/ t ! error: has neither SEQUENCE nor BIND(C)
  common /three/ x /four/ y /five/ z
  equivalence (x, y) ! error: cannot join two COMMON blocks
  equivalence (z, before(2)) ! error: would start before its COMMON block does
  equivalence (a(1), b(1))
  equivalence (a(2), b(1)) ! error: in two places
  equivalence (i, j) ! error: has another initial value
  data i, j /1, 2/
end subroutine

subroutine two ! error: is already in use
end subroutine
