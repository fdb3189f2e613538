module grids
  implicit none
  private
  public :: grid, norm, smooth
  type :: grid
    real, allocatable :: cells(:)
    integer, private :: secret = 0
  contains
    procedure :: total => grid_total
  end type
  interface norm
    module procedure norm_of_real, norm_of_grid
  end interface
contains
  real function norm_of_real(x)
    real, intent(in) :: x
    norm_of_real = abs(x)
  end function

  real function norm_of_grid(g)
    type(grid), intent(in) :: g
    norm_of_grid = g%total()
  end function

  real function grid_total(g)
    class(grid), intent(in) :: g
    grid_total = sum(g%cells)
  end function grid_total

  subroutine smooth(u, weight)
    real, intent(inout) :: u(:)
    real, intent(in) :: weight
    integer :: i
    u(1) = 0
    !$acc parallel loop copy(u)
    do i = 2, size(u)
      u(i) = weight*u(i)
    end do
  end subroutine smooth
end module grids
