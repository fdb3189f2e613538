! only Oxfort: gfortran 16 refuses the second `count`, and this MOLD=.
! What the standard allows although compilers often do not.
module hidden
  implicit none
  type :: base
    integer, private :: count = 1
  end type
  type :: sized(k, n)
    integer, kind :: k
    integer(k), len :: n
    integer(k) :: cells(n)
  end type
contains
  integer function own_count(object)
    class(base), intent(in) :: object
    own_count = object%count
  end function
end module

program corners
  use hidden
  implicit none
  type, extends(base) :: child
    real :: count
  end type
  type(child) :: both
  type(sized(2, 3)) :: short
  real, allocatable :: table(:, :), single
  integer :: i, calls = 0, values(3) = 0

  both = child(count=2.5)
  if (both%count /= 2.5 .or. own_count(both) /= 1) error stop 1
  if (kind(short%n) /= 2 .or. size(short%cells) /= 3) error stop 2
  allocate (table(2, 3), single, mold=[1.0])
  if (size(table) /= 6) error stop 3
  forall (i=1:counted()) values(i) = i
  if (any(values /= [1, 2, 0]) .or. calls /= 1) error stop 4
  deallocate (table, single)
contains
  integer function counted()
    calls = calls + 1
    counted = 2
  end function
end program
