! The folders 15 and 16 hold the module files that gfortran 12 and 16 write for this source.
module library
  use iso_c_binding, only: c_ptr, c_null_ptr, c_int
  implicit none
  private :: from_real, same, scale_integer, scale_real, differ
  type, bind(c) :: handle
    integer(c_int) :: id
  end type
  type :: record
    integer(1) :: tag = 7
    real(8), allocatable :: values(:)
    character(:), allocatable :: name
    type(record), pointer :: next => null()
  end type
  type, extends(record) :: longer
    character(3) :: code(2) = 'ab'
  end type
  type :: object
  contains
    procedure :: method
  end type
  type(handle), parameter :: handles(0:1) = [handle(4), handle(5)]
  real(8), parameter :: tenth = -0.1d0
  complex, parameter :: unit = (0, 1)
  character(*), parameter :: quoted = "it's \" // achar(10)
  logical, parameter :: yes = .true.
  integer, protected :: calls = 0
  integer, bind(c, name='LibraryFlag') :: flag = 3
  integer(2) :: small
  real(8) :: large
  common /sentinels/ small, large
  interface handle
    module procedure from_real
  end interface
  interface operator(==)
    module procedure same
  end interface
  interface operator(.ne.)
    module procedure differ
  end interface
  interface scaled
    module procedure scale_integer, scale_real
  end interface
  interface operator(.scaled.)
    module procedure scale_integer, scale_real
  end interface
  interface
    subroutine anything(buffer, n)
      !GCC$ attributes no_arg_check :: buffer
      type(*) :: buffer(*)
      integer, intent(out) :: n
    end subroutine
  end interface
contains
  subroutine method(self)
    class(object) :: self
  end subroutine

  type(handle) function from_real(x)
    real, intent(in) :: x
    from_real%id = nint(x)
  end function

  elemental logical function same(a, b)
    type(handle), intent(in) :: a, b
    same = a%id == b%id
  end function

  logical function differ(a, b)
    type(handle), intent(in) :: a, b
    differ = a%id /= b%id
  end function

  integer function scale_integer(n)
    integer, intent(in) :: n
    scale_integer = 10 * n
  end function

  real function scale_real(x)
    real, intent(in) :: x
    scale_real = 2 * x
  end function

  function doubled(text, counts) result(lines)
    character(*), intent(in) :: text
    type(handle), intent(in) :: counts(:)
    character(2 * len_trim(text)) :: lines(size(counts, 1) + counts(1)%id)
    lines = trim(text) // text
  end function

  subroutine fill(item, address, extra, apply)
    type(longer), intent(inout) :: item
    type(c_ptr), value :: address
    real(8), intent(in), optional :: extra(0:)
    interface
      real(8) function apply(x)
        real(8), intent(in) :: x
      end function
    end interface
    calls = calls + 1
    item%values = [apply(large), extra(0)]
    item%name = item%code(2) // '!'
    small = item%tag
  end subroutine
end module

subroutine anything(buffer, n)
  integer :: buffer(*), n
  n = buffer(2)
end subroutine
