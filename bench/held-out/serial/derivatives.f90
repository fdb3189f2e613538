! Derivatives by dual numbers, with overloaded operators.
module duals
  implicit none
  integer, parameter :: dp = kind(1d0)
  type :: dual
    real(dp) :: x, d(6)
  end type
  interface operator(+); module procedure add; end interface
  interface operator(*); module procedure mul, scale; end interface
  interface operator(/); module procedure div; end interface
  interface sqrt; module procedure root; end interface
contains
  elemental type(dual) function add(a, b)
    type(dual), intent(in) :: a, b
    add%x = a%x + b%x; add%d = a%d + b%d
  end function
  elemental type(dual) function mul(a, b)
    type(dual), intent(in) :: a, b
    mul = dual(a%x*b%x, a%x*b%d + b%x*a%d)
  end function
  elemental type(dual) function scale(a, b)
    real(dp), intent(in) :: a
    type(dual), intent(in) :: b
    scale = dual(a*b%x, a*b%d)
  end function
  elemental type(dual) function div(a, b)
    type(dual), intent(in) :: a, b
    real(dp) :: r
    r = 1/b%x; div%x = a%x*r; div%d = (a%d - div%x*b%d)*r
  end function
  elemental type(dual) function root(a)
    type(dual), intent(in) :: a
    root%x = sqrt(a%x); root%d = a%d*(0.5_dp/root%x)
  end function
end module
program derivatives
  use duals
  implicit none
  type(dual), allocatable :: u(:), v(:)
  integer :: n, i, k, step
  n = 500 + command_argument_count()
  u = [(dual(1 + 0.3_dp*sin(0.1_dp*i), [(merge(1, 0, mod(i, 6) + 1 == k), k=1, 6)]), i=1, n)]; v = u
  do step = 1, 15000
    v(2:n - 1) = 0.5_dp*(u(1:n - 2) + u(3:n)) + 1e-4_dp*(sqrt(u(2:n - 1))/(u(1:n - 2)*u(3:n) + u(2:n - 1)))
    u = v
  end do
  print '(a, es20.8)', 'result', sum(u%x) + sum(u%d(2))
end program
