! Powers and complex arithmetic, with operands that the compiler cannot know.
program powers
  implicit none
  integer, volatile :: n, k
  integer(8), volatile :: big
  real(8), volatile :: x
  real(10), volatile :: extended
  real(16), volatile :: quad
  complex, volatile :: z
  complex(8), volatile :: w
  complex(10), volatile :: u
  complex(16), volatile :: q

  k = 3; n = 5
  if (k**n /= 243 .or. k**0 /= 1 .or. k**7 /= 2187) error stop 1
  n = -3
  if (k**n /= 0 .or. k**(-1) /= 0) error stop 2
  k = -1
  if (k**n /= -1 .or. k**(n - 1) /= 1) error stop 3
  big = 62
  if (2_8**big /= 4611686018427387904_8) error stop 4

  x = 2
  if (x**n /= 0.125d0 .or. x**(-2) /= 0.25d0 .or. x**big /= 2d0**62) error stop 5
  x = 0; n = 0
  if (x**n /= 1) error stop 6
  extended = 9; quad = 2
  if (extended**0.5_10 /= 3 .or. abs(sqrt(quad)**2 - 2) > 1e-33_16) error stop 7

  z = (0, 2); n = 3
  if (z**n /= (0, -8) .or. z**2 /= -4 .or. z**(-n) /= (0, 0.125)) error stop 8
  if (abs(z**(2.0, 0.0) + 4) > 1e-5) error stop 9

  ! The textbook formula overflows on these.
  w = (1d300, 1d300)
  if (w/w /= 1) error stop 10
  w = (0d0, 1d300)
  if ((1d300, 0d0)/w /= (0, -1)) error stop 11
  z = (3, 4)
  if (abs(z) /= 5 .or. abs((11, -2)/z - (1, -2)) > 1e-6) error stop 12

  z = (-4, 0); w = z; u = z; q = z
  if (sqrt(z) /= (0, 2) .or. sqrt(w) /= (0, 2) .or. sqrt(u) /= (0, 2) .or. sqrt(q) /= (0, 2)) error stop 13
end program
