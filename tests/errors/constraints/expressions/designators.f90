subroutine designators(open, any)
  implicit none
  type :: node
    integer :: values(3)
    integer, pointer :: next
  end type
  integer, parameter :: primes(3) = [2, 3, 5]
  integer, parameter :: fourth = primes(4) ! error: outside the bounds of this constant
  integer :: open(2, *), any(..), a(4), i
  character(4) :: s
  type(node) :: nodes(2)
  i = a(1, 2) ! error: `a` has rank 1, so it cannot have 2 subscripts
  i = a(5) ! warning: outside the bounds 1:4
  i = a(.true.) ! error: a subscript or a bound must be an integer
  a = a(1:4:0) ! error: the stride of a section cannot be zero
  s = s(2:5) ! error: past the end of a string of length 4
  print *, open ! error: `open` is an assumed-size array
  print *, open(1, :) ! error: `open` is an assumed-size array
  print *, any ! error: `any` has assumed rank
  print *, nodes%values ! error: only one part of a designator can be an array
  print *, nodes%next ! error: cannot be a component of an array of structures
  print *, nodes(1)%value ! error: has no component or binding `value`
  print *, i%re ! error: so it has no component `re`
end subroutine
