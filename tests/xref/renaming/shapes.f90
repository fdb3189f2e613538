module shapes
  implicit none
  private
  public :: shape, square, operator(+), report
  type, abstract :: shape
  contains
    procedure(measure), deferred :: area
    procedure, pass(item) :: show
  end type shape
  type :: square
    real :: side
  end type
  abstract interface
    real function measure(self, scale)
      import :: shape
      class(shape), intent(in) :: self
      real, intent(in) :: scale
    end function measure
  end interface
  interface square
    module procedure unit_square
  end interface square
  interface operator(+)
    module procedure joined
  end interface
  interface
    module subroutine report()
    end subroutine report
  end interface
contains
  subroutine show(item)
    class(shape), intent(in) :: item
    print *, item%area(1.0)
  end subroutine
  type(square) function unit_square()
    unit_square%side = 1
  end function
  type(square) function joined(left, right)
    type(square), intent(in) :: left, right
    joined%side = left%side + right%side
  end function
end module

submodule (shapes) reporting
contains
  module subroutine report()
    print *, 'done'
  end subroutine report
end submodule
