! A signaling comparison with a NaN raises IEEE_INVALID, and a quiet one does not.
program signaling
  use ieee_arithmetic
  implicit none
  real(8), volatile :: nan
  logical :: is_raised
  nan = ieee_value(0d0, ieee_quiet_nan)
  call ieee_set_flag(ieee_invalid, .false.)
  if (ieee_quiet_lt(nan, 1d0) .or. .not. ieee_signaling_lt(0d0, 1d0)) error stop 1
  call ieee_get_flag(ieee_invalid, is_raised)
  if (is_raised) error stop 2
  if (ieee_signaling_eq(nan, 1d0)) error stop 3
  call ieee_get_flag(ieee_invalid, is_raised)
  if (.not. is_raised) error stop 4
end program
