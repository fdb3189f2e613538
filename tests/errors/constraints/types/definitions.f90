module components
  type :: itself
    type(itself) :: inner ! error: cannot hold itself
  end type
  type :: faults
    integer :: a, a ! error: already has a component `a`
    real :: b(:) ! error: must have constant bounds
    class(*) :: c ! error: must be a pointer or allocatable
    integer, save :: d ! error: a component cannot have the SAVE attribute
    procedure(), nopass :: e ! error: needs the POINTER attribute
  end type
  type :: fixed
    sequence
    integer :: i
  end type
  type, extends(fixed) :: longer ! error: cannot be extended
  end type
  type, bind(c) :: for_c
    integer, pointer :: p ! error: must be interoperable
  end type
  class(fixed), pointer :: any_fixed ! error: needs an extensible type
end module

module bindings
  type, abstract :: shape
  contains
    procedure(measure), deferred :: area
    procedure, non_overridable :: sealed => of_shape
    procedure :: scaled => of_shape
  end type
  abstract interface
    real function measure(self)
      import :: shape
      class(shape), intent(in) :: self
    end function
  end interface
  type, extends(shape) :: unfinished ! error: must be ABSTRACT
  end type
  type, extends(shape) :: square
  contains
    procedure :: area => of_square
    procedure :: sealed => of_square ! error: NON_OVERRIDABLE
    procedure :: scaled => whole ! error: does not agree with the binding that it overrides
    procedure :: other => of_shape ! error: must be class(square)
    final :: polymorphic ! error: not polymorphic
  end type
  type(shape) :: instance ! error: cannot be of an abstract type
contains
  real function of_shape(self)
    class(shape), intent(in) :: self
  end function
  real function of_square(self)
    class(square), intent(in) :: self
  end function
  integer function whole(self)
    class(square), intent(in) :: self
  end function
  subroutine polymorphic(self)
    class(square) :: self
  end subroutine
end module
