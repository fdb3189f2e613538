! flags: -march=native
! MOD of reals is exact, however it is computed. Quadruple precision has no quick way.
program remainders
  use ieee_arithmetic
  implicit none
  real(8) :: a(400), p(400), r(400)
  integer :: i

  p = [(0.1d0*i*(-1)**(i/3), i=1, 400)]
  a = [(nearest(p(i)*(i/2), (-1d0)**i)*(-1)**(i/7), i=1, 400)]
  a(5) = 1d300; a(50) = -0d0; a(99) = 3*2d0**52; p(200) = ieee_value(p(1), ieee_positive_inf)
  r = mod(a, p)
  if (any(r /= mod(real(a, 16), real(p, 16))) .or. any(ieee_is_negative(r) .neqv. ieee_is_negative(a))) error stop 1
  do i = 6, 400
    if (mod(real(a(i)), real(p(i))) /= mod(real(real(a(i)), 16), real(real(p(i)), 16))) error stop 2
  end do
end program
