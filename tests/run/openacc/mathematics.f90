! flags: -fopenacc -march=native
! In compute regions `exp`, `log` and `**` are within one unit in the last place, and have the host's special cases.
program mathematics
  use ieee_arithmetic
  implicit none
  integer, parameter :: n = 20001
  real(8) :: x(n), y(n), exps(n), logs(n), powers(n), inf, special(17)
  integer :: i, j

  y = [(-650 + 1359.7d0*(i - 1)/n, i=1, n)]
  y(::2) = y(::2)/400
  x = y
  call evaluate()
  if (error(exps, exp(real(x, 16))) > 1) error stop 1

  x = exps
  y = [(640*sin(real(i, 8))**3/max(abs(log(x(i))), 1d-3), i=1, n)]
  call evaluate()
  if (error(logs, log(real(x, 16))) > 1) error stop 2
  if (error(powers, real(x, 16)**real(y, 16)) > 1) error stop 3

  inf = ieee_value(inf, ieee_positive_inf)
  special = [0d0, -0d0, 1d0, -1d0, 2d0, -2d0, 3d0, -3d0, 0.25d0, -0.25d0, inf, -inf, ieee_value(inf, ieee_quiet_nan), &
             1d300, -1d300, nearest(0d0, 1d0), -745.1d0]
  x(:17**2) = [((special(i), i=1, 17), j=1, 17)]
  y(:17**2) = [((special(j), i=1, 17), j=1, 17)]
  call evaluate()
  do i = 1, 17**2
    if (.not. (agree(exps(i), exp(x(i))) .and. agree(logs(i), log(x(i))))) error stop 4
    if (.not. agree(powers(i), x(i)**y(i))) error stop 5
  end do
contains
  subroutine evaluate()
    !$acc parallel loop
    do i = 1, n
      exps(i) = exp(x(i))
      logs(i) = log(x(i))
      powers(i) = x(i)**y(i)
    end do
  end subroutine

  real(8) function error(found, exact)
    real(8), intent(in) :: found(:)
    real(16), intent(in) :: exact(:)
    error = merge(2.0_16, maxval(abs(found - exact)/spacing(found)), any(ieee_is_nan(found)))
  end function

  logical function agree(a, b)
    real(8), intent(in) :: a, b
    agree = ieee_is_nan(a) .and. ieee_is_nan(b) .or. ieee_class(a) == ieee_class(b) .and. (a == b .or. abs(a - b) <= 3d-16*abs(b))
  end function
end program
