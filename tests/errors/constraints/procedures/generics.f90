module generics
  interface by_keyword
    module procedure real_first
    module procedure integer_first ! error: `by_keyword` is ambiguous
  end interface
  interface mixed
    module procedure real_first
    module procedure plus ! error: all functions or all subroutines
  end interface
  interface operator(+)
    module procedure plus ! error: would redefine the intrinsic operator
  end interface
  interface operator(.not.)
    module procedure plus ! error: wrong number of arguments
  end interface
  interface assignment(=)
    module procedure real_first ! error: second argument must be INTENT(IN)
  end interface
  interface write(formatted)
    module procedure real_first ! error: must have 6 arguments
  end interface
  interface unknown
    module procedure nowhere ! error: is not declared
  end interface
contains
  subroutine real_first(x, n)
  end subroutine
  subroutine integer_first(n, x)
  end subroutine
  real function plus(x, y)
    intent(in) :: x, y
  end function
end module

module one
  generic :: shown => show
contains
  subroutine show(x)
  end subroutine
end module

module other
  generic :: shown => display
contains
  subroutine display(x)
  end subroutine
end module

subroutine both
  use one
  use other
  call shown(1.0) ! error: cannot tell `show` of module `one` from `display` of module `other`
end subroutine
