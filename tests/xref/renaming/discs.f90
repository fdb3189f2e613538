module discs
  use shapes
  type, extends(shape) :: disc
    real :: radius = 1
  contains
    procedure :: area
  end type
  type, extends(disc) :: ring
  end type
contains
  real function area(self, scale)
    class(disc), intent(in) :: self
    real, intent(in) :: scale
    area = 3*scale*self%radius**2
  end function
end module
