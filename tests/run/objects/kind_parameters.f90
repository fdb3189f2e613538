! only Oxfort: gfortran 16 refuses default values for components that parameters size.
module lists
  implicit none
  private
  public :: node, weighted, push, finalised
  integer, parameter :: wide = 8
  integer :: finalised = 0
  type :: node(k)
    integer, kind :: k = wide
    real(k) :: value = 1 / real(3, k)
    type(node(k)), pointer :: next => null()
  contains
    procedure, private :: twice4, twice8
    generic :: twice => twice4, twice8
    final :: drop4
  end type
  type, extends(node) :: weighted(w, n)
    integer, kind :: w, n = w + 1
    integer(w) :: weights(n) = 0
  end type
contains
  real(4) function twice4(self)
    class(node(4)), intent(in) :: self
    twice4 = 2 * self%value
  end function

  real(8) function twice8(self)
    class(node(8)), intent(in) :: self
    twice8 = 2 * self%value
  end function

  subroutine drop4(self)
    type(node(4)), intent(inout) :: self
    finalised = finalised + 1
  end subroutine

  subroutine push(head, value)
    type(node), pointer, intent(inout) :: head
    real(8), intent(in) :: value
    type(node(k=8)), pointer :: new
    allocate(new, source=node(8)(value, head))
    head => new
  end subroutine
end module

program kinds
  use lists
  implicit none
  type(node), pointer :: head => null()
  type(weighted(8, 2)) :: heavy
  class(node(8)), allocatable :: any_node
  real(heavy%k) :: same
  call push(head, 1d0)
  call push(head, 2d0)
  if (head%next%value /= 1 .or. head%twice() /= 4) error stop 1
  if (kind(same) /= 8 .or. kind(heavy%weights) /= 2 .or. size(heavy%weights) /= 3 .or. heavy%n /= 3) error stop 2
  if (heavy%value /= 1 / 3d0) error stop 3
  any_node = heavy
  select type (any_node)
  type is (weighted(8, 4))
    error stop 4
  type is (weighted(8, 2, 3))
  class default
    error stop 5
  end select
  block
    type(node(4)) :: single
    type(node(8)) :: double
    if (kind(single%twice()) /= 4 .or. single%value /= 1 / 3.0) error stop 6
  end block
  if (finalised /= 1) error stop 7
  deallocate(head%next)
  deallocate(head)
end program
