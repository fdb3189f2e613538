! Integrals over pairs of electrons, in the old style.
program integrals
  implicit double precision(a - h, o - z)
  parameter(n=36)
  dimension e(n), r(3, n), den(n, n), fk(n, n)
  do i = 1, n
    e(i) = 0.3d0 + 0.1d0*mod(i, 5); r(1, i) = sin(1d0*i); r(2, i) = cos(2d0*i); r(3, i) = 0.1d0*i
  end do
  den = 0.01d0; fk = 0
  do it = 1, 8
  do i = 1, n; do j = 1, i; do k = 1, n; do l = 1, k
    g = eri(e(i), e(j), e(k), e(l), r(1, i), r(1, j), r(1, k), r(1, l))
    fk(i, j) = fk(i, j) + den(k, l)*g; fk(i, k) = fk(i, k) - 0.5d0*den(j, l)*g
  end do; end do; end do; end do
  end do
  print '(a, es18.8)', 'result', sum(fk)
end
function eri(a, b, c, d, ra, rb, rc, rd)
  implicit double precision(a - h, o - z)
  dimension ra(3), rb(3), rc(3), rd(3)
  p = a + b; q = c + d; ab = 0; cd = 0; pq = 0
  do m = 1, 3
    ab = ab + (ra(m) - rb(m))**2; cd = cd + (rc(m) - rd(m))**2
    pq = pq + ((a*ra(m) + b*rb(m))/p - (c*rc(m) + d*rd(m))/q)**2
  end do
  t = p*q/(p + q)*pq; f = 1
  if (t > 1d-8) f = 0.5d0*sqrt(3.14159265358979d0/t)*erf(sqrt(t))
  eri = 2*3.14159265358979d0**2.5d0/(p*q*(p + q)**0.5d0)*exp(-a*b/p*ab - c*d/q*cd)*f
end
