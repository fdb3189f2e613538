pure real function changes(x) ! error: must be INTENT(IN) or VALUE
  real :: x
  integer :: calls = 0 ! error: is in a pure procedure
contains
  subroutine inner ! error: must be pure too
  end subroutine
end function

elemental subroutine each(a, & ! error: must be a scalar
                          p) ! error: cannot be a pointer or allocatable
  real, intent(in) :: a(2)
  real, pointer :: p
end subroutine

subroutine for_c(text, & ! error: its length must be 1
                 n) bind(c, name='for_c') ! error: both OPTIONAL and VALUE
  character(2) :: text
  integer, value, optional :: n
end subroutine

subroutine also_for_c() bind(c, name='for_c') ! error: is already in use
end subroutine

subroutine badly_named() bind(c, name='1st') ! error: is not an identifier of C
end subroutine

function many()
  real :: many(2)
  entry one() ! error: must be like that of `many`
end function

subroutine repeated(a, a) ! error: twice
end subroutine

subroutine statement_functions
  real, pointer :: f
  f(x) = x ! error: so it cannot be a statement function
  g(x) = g(x) ! error: depends on itself
end subroutine

module settings
  real :: factor, table(3)
contains
  pure real function scaled(x)
    real, intent(in) :: x
    scaled = factor * x
  end function
  simple real function alone(x)
    real, intent(in) :: x
    alone = size(table) * x
    alone = factor * x ! error: cannot use `factor`
    alone = scaled(x) ! error: is not simple
  end function
end module
