! flags: -fcheck=bounds
! C makes, cuts and allocates arrays with the functions of ISO_Fortran_binding.h, and defines a module's variable.
module described
  use iso_c_binding
  implicit none
  integer(c_int), bind(c) :: set_in_c
  type, bind(c) :: point
    real(c_double) :: x, y
  end type
  interface
    integer(c_int) function explore(table, points, made, alias) bind(c)
      import
      integer(c_int), target :: table(:, :)
      type(point) :: points(:)
      character(:, c_char), allocatable :: made(:)
      integer(c_int), pointer :: alias(:)
    end function
  end interface
contains
  real(c_double) function total(values) bind(c)
    real(c_double), intent(in) :: values(:)
    total = sum(values)
  end function

  integer(c_int) function negate(values) bind(c)
    integer(c_int), contiguous :: values(..)
    negate = merge(0, 1, is_contiguous(values))
    select rank (values)
    rank (1)
      values = -values
    end select
  end function

  subroutine swap(words) bind(c)
    character(*, c_char) :: words(2)
    words = words(2:1:-1)
  end subroutine
end module

program descriptors
  use described
  implicit none
  integer(c_int), target :: table(3, 4)
  character(:, c_char), allocatable :: made(:)
  integer(c_int), pointer :: alias(:) => null()
  type(point) :: points(2) = [point(1, 20), point(3, 40)]
  integer :: i, fault

  table = reshape([(i, i=1, 12)], [3, 4])
  fault = explore(table, points, made, alias)
  if (fault /= 0) error stop fault
  if (len(made) /= 3 .or. lbound(made, 1) /= -1 .or. any(made /= ['abc', 'def'])) error stop 20
  if (lbound(alias, 1) /= 5 .or. any(alias /= [11, 5]) .or. set_in_c /= 42) error stop 21
  deallocate (made)
end program
