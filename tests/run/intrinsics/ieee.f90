program ieee
  use ieee_arithmetic
  implicit none
  real(8), volatile :: x = 2.5d0, zero = 0
  real(8) :: nan
  logical :: raised(3)
  type(ieee_round_type) :: mode
  type(ieee_status_type) :: status

  nan = ieee_value(x, ieee_quiet_nan)
  if (.not. ieee_is_nan(nan) .or. ieee_is_finite(nan) .or. .not. ieee_unordered(x, nan)) error stop 1
  if (ieee_class(-zero) /= ieee_negative_zero .or. .not. ieee_class(real(x, 10)) == ieee_positive_normal) error stop 2
  if (ieee_rint(x) /= 2 .or. ieee_logb(x) /= 1 .or. ieee_rem(x, 1.5) /= -0.5 .or. ieee_max_num(nan, x) /= x) error stop 3
  call ieee_set_flag(ieee_all, .false.)
  call ieee_get_status(status)
  x = x/zero
  call ieee_get_flag(ieee_usual, raised)
  if (any(raised .neqv. [.false., .true., .false.])) error stop 4
  call ieee_set_rounding_mode(ieee_up)
  call ieee_get_rounding_mode(mode)
  if (mode /= ieee_up .or. .not. ieee_support_rounding(mode)) error stop 5
  call ieee_set_status(status)
  call ieee_get_rounding_mode(mode)
  call ieee_get_flag(ieee_usual, raised)
  if (mode /= ieee_nearest .or. any(raised)) error stop 6

  call ieee_set_flag(ieee_overflow, .true.)
  call meddle
  call ieee_get_rounding_mode(mode)
  call ieee_get_flag(ieee_usual, raised)
  if (mode /= ieee_nearest .or. any(raised .neqv. [.true., .false., .true.])) error stop 7
  if (.not. overflows(1e30)) error stop 9
  if (overflows(1e3)) error stop 10
  if (width(1.0, 3.0) <= 0) error stop 11
contains
  logical function overflows(value)
    use ieee_exceptions
    real, intent(in) :: value
    real :: square
    square = value*value
    call ieee_get_flag(ieee_overflow, overflows)
    call ieee_set_flag(ieee_overflow, .false.)
  end function

  real function width(a, b)
    use ieee_arithmetic
    real, intent(in) :: a, b
    real :: low, high
    call ieee_set_rounding_mode(ieee_down)
    low = a/b
    call ieee_set_rounding_mode(ieee_up)
    high = a/b
    width = high - low
  end function

  ! It starts with quiet flags, can only add to its caller's, and keeps its modes to itself.
  subroutine meddle
    use ieee_arithmetic
    call ieee_get_flag(ieee_usual, raised)
    if (any(raised)) error stop 8
    call ieee_set_flag(ieee_usual, [.false., .false., .true.])
    call ieee_set_rounding_mode(ieee_down)
  end subroutine
end program
