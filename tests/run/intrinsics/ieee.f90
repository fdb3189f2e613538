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
end program
