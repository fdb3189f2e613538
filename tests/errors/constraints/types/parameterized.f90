module parameterized
  type :: matrix(k, n)
    integer, kind :: k
    integer, len :: n
    real(k) :: cells(n, n) ! error: 3 is not a kind of type real
  end type
  type :: undeclared(m) ! error: needs a declaration with KIND or LEN
  end type
  type :: unlisted
    integer, len :: m ! error: is not in the type's list of parameters
  end type
  type :: endless(k)
    integer, kind :: k
    type(endless(k + 1)), pointer :: next ! error: have no end
  end type
  type(endless(1)) :: first
  type(matrix(4, 2)), parameter :: fixed = matrix(4, 2)(0) ! error: is not supported yet
contains
  subroutine uses(k)
    type(matrix(4)) :: a ! error: the parameter `n` of type `matrix` needs a value
    type(matrix(k, 2)) :: b ! error: must be a constant expression
    type(matrix(4, *)) :: c ! error: must be a dummy argument
    type(matrix(4, :)) :: d ! error: must be a pointer or allocatable
    type(matrix(3, 1)) :: e
    type(matrix(4, 2)) :: f
    type(matrix(8, 2)) :: g
    type(matrix(4, :)), allocatable :: h
    f = g ! error: cannot convert type(matrix(k=8)) to type(matrix(k=4))
    f%n = 3 ! error: variable
    allocate(f%cells(2, 2)) ! error: neither allocatable nor a data pointer
    allocate(h) ! error: each LEN parameter needs a value
  end subroutine
end module
