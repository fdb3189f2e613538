! Declarations that need one another, in any order that the standard allows.
module shapes
  implicit none
  real(8), parameter :: eps = epsilon(eps)
  integer, parameter :: primes(0:*) = [2, 3, 5, 7]
  character(*), parameter :: words(*) = [character(5) :: 'one', 'three']
  enum, bind(c)
    enumerator :: red, green = 5, blue
  end enum
  type :: label
    integer :: width = 4
  contains
    procedure :: length
    procedure :: text
  end type
contains
  function text(self) result(string)
    class(label), intent(in) :: self
    character(self%length()) :: string
    string = repeat('x', len(string))
  end function

  function padded(n) result(values)
    integer, intent(in) :: n
    integer :: values(twice(n))
    values = n
  end function

  pure integer function twice(n)
    integer, intent(in) :: n
    twice = 2 * n
  end function

  pure integer function length(self)
    class(label), intent(in) :: self
    length = self%width + 1
  end function

  real function first_caller()
    first_caller = at_two(square)
  end function

  ! Only the body shows that `f` is a function.
  real function at_two(f)
    real :: f
    at_two = f(2.0)
  end function

  real function square(x)
    real :: x
    square = x * x
  end function
end module

program specification
  use shapes
  implicit complex(8) (z), character*3 (s)
  type(label) :: tag
  dimension a(3, 2)
  integer a
  save
  if (eps /= epsilon(1d0)) error stop 1
  if (lbound(primes, 1) /= 0 .or. primes(3) /= 7) error stop 2
  if (len(words) /= 5 .or. size(words) /= 2) error stop 3
  if (any([red, green, blue] /= [0, 5, 6])) error stop 4
  if (tag%text() /= 'xxxxx' .or. len(tag%text()) /= 5) error stop 5
  if (size(padded(3)) /= 6) error stop 6
  if (first_caller() /= 4.0) error stop 7
  if (kind(z) /= 8 .or. len(s) /= 3) error stop 9
  a = 7 / 2.0
  if (any(a /= 3)) error stop 10
  n = 4
  call sized_by_host
contains
  subroutine sized_by_host
    real :: work(n), later(size(work) + 1)
    if (size(later) /= 5) error stop 11
  end subroutine
end program
