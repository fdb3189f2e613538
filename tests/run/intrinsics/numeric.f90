! Numeric functions give at run time what they give when folded.
program numeric
  implicit none
  integer, volatile :: i = -7, j = 3
  real, volatile :: x = -2.5, y = 2.0
  complex, volatile :: z = (3.0, -4.0)

  if (any([abs(i), mod(i, j), modulo(i, j), modulo(-i, -j), sign(j, i), dim(j, i)] /= [7, -1, 2, -2, -3, 10])) error stop 1
  if (any([abs(-7), mod(-7, 3), modulo(-7, 3), modulo(7, -3), sign(3, -7), dim(3, -7)] /= [7, -1, 2, -2, -3, 10])) error stop 2
  if (any([floor(x), ceiling(x), nint(x), int(x)] /= [-3, -2, -3, -2])) error stop 3
  if (any([floor(-2.5), ceiling(-2.5), nint(-2.5), int(-2.5)] /= [-3, -2, -3, -2])) error stop 4
  if (any([aint(x), anint(x), mod(x, y), modulo(x, y), sign(y, x), dim(x, y)] /= [-2., -3., -.5, 1.5, -2., 0.])) error stop 5
  if (abs(z) /= 5 .or. aimag(conjg(z)) /= 4 .or. sqrt(z) /= (2, -1) .or. cmplx(j, y) /= (3, 2)) error stop 6
  if (max(i, j, 2) /= 3 .or. min(x, y, 0.0) /= x .or. amax0(i, j) /= 3.0 .or. min1(x, y) /= -2) error stop 7
  if (exponent(x) /= 2 .or. fraction(x) /= -0.625 .or. scale(x, j) /= -20 .or. set_exponent(x, j) /= -5) error stop 8
  if (spacing(y) /= 2*epsilon(y) .or. nearest(y, x) /= y - epsilon(y) .or. rrspacing(y) /= 2.0**23) error stop 9
  if (spacing(2.0) /= spacing(y) .or. nearest(2.0, -1.0) /= nearest(y, x) .or. spacing(0*y) /= tiny(y)) error stop 10
  if (sind(15*y) /= 0.5 .or. cosd(45*y) /= 0 .or. abs(atand(y/2) - 45) > 1e-5 .or. cosd(60.0) /= 0.5) error stop 11
  if (abs(erfc_scaled(10d0*y) - 0.02817434874105132d0) > 1d-16) error stop 12
  if (abs(erfc_scaled(20d0) - 0.02817434874105132d0) > 1d-16) error stop 13
  if (abs(bessel_jn(j, y) - bessel_jn(3, 2.0)) > 1e-7 .or. abs(gamma(2*y) - 6) > 1e-5) error stop 14
  if (any(abs(bessel_jn(1, j, y) - bessel_jn(1, 3, 2.0)) > 1e-6)) error stop 15
  if (abs(sqrt(real(y, 16)) - sqrt(2.0_16)) > 1e-33_16 .or. abs(exp(real(y, 10)) - exp(2.0_10)) > 1e-18_10) error stop 16
  if (dprod(x, y) /= -5d0 .or. dsqrt(2d0*y) /= 2 .or. float(j) /= 3) error stop 17
  if (selected_real_kind(15, 300) /= 8 .or. selected_int_kind(3*j) /= 4 .or. selected_real_kind(5*j) /= 8) error stop 18
  if (biggest(1) /= 2 .or. biggest(5, 9) /= 9) error stop 19
contains
  integer function biggest(a, b)
    integer, intent(in) :: a
    integer, intent(in), optional :: b
    biggest = max(a, 2, b)
  end function
end program
