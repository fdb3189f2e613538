! only Oxfort: gfortran loses some of these types
! C learns the type of an array that has gone through dummies of assumed type.
program assumed_type
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function type_code(array) bind(c)
      import
      type(*) :: array(..)
    end function
    integer(c_int) function expected(which) bind(c)
      import
      integer(c_int), value :: which
    end function
  end interface
  type, bind(c) :: pair
    integer(c_int) :: a, b
  end type
  integer(c_int) :: integers(4) = 0
  real(c_double) :: doubles(4) = 0
  real(c_long_double) :: extended(4) = 0
  complex(c_float_complex) :: complexes(4) = 0
  character(3) :: strings(4) = ''
  logical(c_bool) :: logicals(4) = .true.
  type(c_ptr) :: addresses(4) = c_null_ptr
  type(pair) :: pairs(4) = pair(1, 2)
  class(*), allocatable :: anything(:)

  call fixed_rank(integers(::2), 1)
  call fixed_rank(doubles, 2)
  call fixed_rank(extended, 3)
  call fixed_rank(complexes, 4)
  call fixed_rank(strings, 5)
  call fixed_rank(logicals, 6)
  call fixed_rank(addresses, 7)
  call fixed_rank(pairs, 8)
  allocate (anything, source=doubles)
  call fixed_rank(anything, 2)
  call typed(extended)
contains
  subroutine fixed_rank(array, which)
    type(*) :: array(:)
    integer, intent(in) :: which
    if (type_code(array) /= expected(which)) error stop 1
    call any_rank(array, which)
    call bound(array, which)
  end subroutine

  subroutine any_rank(array, which)
    type(*) :: array(..)
    integer, intent(in) :: which
    if (type_code(array) /= expected(which)) error stop 2
  end subroutine

  subroutine bound(array, which) bind(c)
    type(*), optional :: array(:)
    integer(c_int), value :: which
    if (type_code(array) /= expected(which)) error stop 3
  end subroutine

  subroutine typed(array)
    real(c_long_double) :: array(..)
    call any_rank(array, 3)
  end subroutine
end program
