! A Runge-Kutta integrator written with abstract types, automatic arrays and allocatable results.
module systems
  implicit none
  integer, parameter :: dp = kind(1d0)
  type, abstract :: system
  contains
    procedure(rates), deferred :: slope
  end type
  abstract interface
    pure function rates(self, y) result(dy)
      import
      class(system), intent(in) :: self
      real(dp), intent(in) :: y(:)
      real(dp), allocatable :: dy(:)
    end function
  end interface
  type, extends(system) :: ring
    real(dp) :: forcing
  contains
    procedure :: slope
  end type
contains
  pure function slope(self, y) result(dy)
    class(ring), intent(in) :: self
    real(dp), intent(in) :: y(:)
    real(dp), allocatable :: dy(:)
    dy = (cshift(y, 1) - cshift(y, -2))*cshift(y, -1) - y + self%forcing
  end function

  pure subroutine advance(model, y, h)
    class(system), intent(in) :: model
    real(dp), intent(inout) :: y(:)
    real(dp), intent(in) :: h
    real(dp) :: k(size(y), 4)
    k(:, 1) = model%slope(y)
    k(:, 2) = model%slope(y + h/2*k(:, 1))
    k(:, 3) = model%slope(y + h/2*k(:, 2))
    k(:, 4) = model%slope(y + h*k(:, 3))
    y = y + h/6*matmul(k, [1.0_dp, 2.0_dp, 2.0_dp, 1.0_dp])
  end subroutine
end module

program ode
  use systems
  implicit none
  class(system), allocatable :: model
  real(dp), allocatable :: y(:)
  integer :: i, step

  model = ring(0.8_dp)
  y = [(sin(real(i, dp)), i=1, 12 + command_argument_count())]
  do step = 1, 500000
    call advance(model, y, 1e-5_dp)
  end do
  print '(a, es24.15)', 'result', sum(y**2)
end program
