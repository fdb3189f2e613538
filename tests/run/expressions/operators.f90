! Defined operators and assignment, by interface and by binding, beside the intrinsic ones.
module vectors
  implicit none
  type :: vector
    integer :: x, y
  contains
    procedure :: add
    procedure, pass(v) :: scale
    generic :: operator(+) => add
    generic :: operator(*) => scale
  end type
  interface operator(.dot.)
    module procedure dot
  end interface
  interface operator(*)
    module procedure matrix_vector
  end interface
  interface assignment(=)
    module procedure fill, swap
  end interface
contains
  elemental type(vector) function add(a, b)
    class(vector), intent(in) :: a, b
    add%x = a%x + b%x
    add%y = a%y + b%y
  end function

  type(vector) function scale(k, v)
    integer, intent(in) :: k
    class(vector), intent(in) :: v
    scale%x = k*v%x
    scale%y = k*v%y
  end function

  integer function dot(a, b)
    type(vector), intent(in) :: a, b
    dot = a%x*b%x + a%y*b%y
  end function

  function matrix_vector(a, v) result(w)
    integer, intent(in) :: a(:, :), v(:)
    integer :: w(size(a, 1))
    w = matmul(a, v)
  end function

  elemental subroutine fill(v, k)
    type(vector), intent(out) :: v
    integer, intent(in) :: k
    v%x = k
    v%y = k
  end subroutine

  subroutine swap(to, from)
    type(vector), intent(out) :: to
    type(vector), intent(in) :: from
    to%x = from%y
    to%y = from%x
  end subroutine
end module

program operators
  use vectors
  implicit none
  type(vector) :: a, list(3)
  integer :: m(2, 2) = reshape([1, 2, 3, 4], [2, 2])

  a = vector(2, 1)
  if (a%x /= 1 .or. a%y /= 2) error stop 1
  a = (a)
  if (a%x /= 2 .or. a%y /= 1) error stop 2 ! only Oxfort: gfortran 16 makes no copy of `(a)`
  if ((3*a + a .dot. a) /= 20) error stop 3 ! only Oxfort: it needs the line above
  list = [1, 2, 3]
  where (list%x > 1) list = 0
  if (any(list%y /= [1, 0, 0])) error stop 4
  if (any(m*[1, 1] /= [4, 6]) .or. any(m*m /= m**2)) error stop 5
  if (.true. .xor. a%x == 2) error stop 6
end program
