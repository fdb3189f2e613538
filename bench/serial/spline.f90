! An integral of a spline, whose interval is found by bisection.
module tab
  implicit none
  integer, parameter :: dp = kind(1d0)
  abstract interface
    real(dp) function fun(x)
      import
      real(dp), intent(in) :: x
    end function
  end interface
  real(dp), allocatable :: xs(:), cs(:, :)
contains
  real(dp) function value(x)
    real(dp), intent(in) :: x
    integer :: lo, hi, m
    lo = 1; hi = size(xs)
    do while (hi - lo > 1)
      m = (lo + hi)/2
      if (xs(m) > x) then
        hi = m
      else
        lo = m
      end if
    end do
    value = sum(cs(lo, :)*(x - xs(lo))**[0, 1, 2, 3])
  end function
  real(dp) function integral(f, n)
    procedure(fun) :: f
    integer :: n, i
    integral = 0
    do i = 1, n
      integral = integral + f(modulo(i*0.6180339887_dp, 1.0_dp))/n
    end do
  end function
end module
program spline
  use tab
  integer :: i
  xs = [((i/2000.0_dp)**2, i=0, 2000)]; cs = reshape([sin(xs), cos(xs), -sin(xs)/2, -cos(xs)/6], [2001, 4])
  print '(a, es18.8)', 'result', integral(value, 3000000)
end program
