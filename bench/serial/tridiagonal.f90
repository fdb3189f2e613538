! Implicit diffusion by lines: recurrences on rows and columns, which explicit-shape dummies must pack.
module lines
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  subroutine solve(n, rate, x)
    integer, intent(in) :: n
    real(dp), intent(in) :: rate
    real(dp), intent(inout) :: x(n)
    real(dp) :: upper(n), pivot
    integer :: i
    upper(1) = -rate/(1 + 2*rate)
    x(1) = x(1)/(1 + 2*rate)
    do i = 2, n
      pivot = 1/(1 + 2*rate + rate*upper(i - 1))
      upper(i) = -rate*pivot
      x(i) = (x(i) + rate*x(i - 1))*pivot
    end do
    do i = n - 1, 1, -1
      x(i) = x(i) - upper(i)*x(i + 1)
    end do
  end subroutine
end module

program tridiagonal
  use lines
  implicit none
  real(dp), allocatable :: u(:, :)
  integer :: n, i, j, step

  n = 48 + command_argument_count()
  u = reshape([((sin(0.1_dp*i*j), i=1, n), j=1, n)], [n, n])
  do step = 1, 10000
    do j = 1, n
      call solve(n, 1e-4_dp, u(:, j))
    end do
    do i = 1, n
      call solve(n, 1e-4_dp, u(i, :))
    end do
  end do
  print '(a, es24.15)', 'result', sum(u**2)
end program
