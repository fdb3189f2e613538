! An internal procedure sees the instance of its host that passed it on.
program closures
  implicit none
  if (nested(3, zero) /= 321) error stop 1
  if (through_sibling(4) /= 10) error stop 2
contains
  integer function zero()
    zero = 0
  end function

  integer function nested(depth, outer)
    integer, intent(in) :: depth
    procedure(zero) :: outer
    interface
      recursive integer function descend(depth, outer)
        integer, intent(in) :: depth
        integer, external :: outer
      end function
    end interface
    nested = descend(depth, outer)
  end function

  integer function through_sibling(n)
    integer, intent(in) :: n
    integer, external :: triangle
    through_sibling = triangle(n)
  end function
end program

recursive integer function descend(depth, outer) result(digits)
  integer, intent(in) :: depth
  integer, external :: outer
  if (depth == 0) then
    digits = outer()
  else
    digits = descend(depth - 1, own)
  end if
contains
  recursive integer function own()
    own = 10*outer() + depth
  end function
end function

integer function triangle(n)
  integer, intent(in) :: n
  integer :: cells(n), i
  cells = [(i, i=1, n)]
  triangle = indirect()
contains
  integer function indirect()
    indirect = total()
  end function

  integer function total()
    total = sum(cells)
  end function
end function
