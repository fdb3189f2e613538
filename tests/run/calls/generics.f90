! A generic name goes to an exact specific, then an elemental one, then a constructor or the intrinsic.
module choices
  implicit none
  type :: box
    integer :: n
  end type
  interface box
    module procedure from_text
  end interface
  interface which
    module procedure each, whole, by_name, for_pointer, for_allocatable, for_function
  end interface
  interface abs
    module procedure box_abs
  end interface
contains
  type(box) function from_text(text)
    character(*), intent(in) :: text
    from_text%n = len(text)
  end function

  integer function box_abs(b)
    type(box), intent(in) :: b
    box_abs = abs(b%n)
  end function

  elemental integer function each(i)
    integer, intent(in) :: i
    each = 1
  end function

  integer function whole(i)
    integer, intent(in) :: i(:)
    whole = 2
  end function

  integer function by_name(text, extra)
    character(*), intent(in) :: text
    integer, intent(in), optional :: extra
    by_name = merge(4, 3, present(extra))
  end function

  integer function for_pointer(x)
    real, pointer :: x
    for_pointer = 5
  end function

  integer function for_allocatable(x)
    real, allocatable :: x
    for_allocatable = 6
  end function

  integer function for_function(f)
    double precision, external :: f
    for_function = nint(f(49d0))
  end function
end module

program generics
  use choices
  implicit none
  intrinsic :: dsqrt
  real, pointer :: p => null()
  real, allocatable :: a

  if (which(0) /= 1 .or. which([0, 0]) /= 2 .or. sum(which(spread([0, 0], 1, 3))) /= 6) error stop 1
  if (which('a') /= 3 .or. which(extra=1, text='a') /= 4) error stop 2
  if (which(p) /= 5 .or. which(a) /= 6 .or. which(dsqrt) /= 7) error stop 3
  if (abs(box('four')) /= 4 .or. abs(box(-9)) /= 9 .or. abs(-1.5) /= 1.5) error stop 4
end program
