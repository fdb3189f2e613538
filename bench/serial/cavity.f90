! A driven cavity in the old style: COMMON, fixed sizes, and successive over-relaxation.
program cavity
  implicit double precision(a - h, o - z)
  parameter(n=129)
  common/f/psi(n, n), w(n, n), u(n, n), v(n, n), wn(n, n)
  do it = 1, 300
    call relax(err)
    call step
  end do
  print '(a, es20.8)', 'result', sum(psi) + err
end
subroutine relax(err)
  implicit double precision(a - h, o - z)
  parameter(n=129)
  common/f/psi(n, n), w(n, n), u(n, n), v(n, n), wn(n, n)
  do 20 k = 1, 8
    err = 0
    do 10 i = 2, n - 1
    do 10 j = 2, n - 1
      r = 0.25d0*(psi(i + 1, j) + psi(i - 1, j) + psi(i, j + 1) + psi(i, j - 1) + w(i, j)) - psi(i, j)
      psi(i, j) = psi(i, j) + 1.7d0*r
      err = dmax1(err, dabs(r))
10  continue
    if (err .lt. 1d-12 .and. k .gt. 1) return
20 continue
end
subroutine step
  implicit double precision(a - h, o - z)
  parameter(n=129)
  common/f/psi(n, n), w(n, n), u(n, n), v(n, n), wn(n, n)
  do i = 1, n
    w(i, n) = -2*psi(i, n - 1) - 2; w(i, 1) = -2*psi(i, 2); w(1, i) = -2*psi(2, i); w(n, i) = -2*psi(n - 1, i)
  end do
  do i = 2, n - 1
    do j = 2, n - 1
      u(i, j) = 0.5d0*(psi(i, j + 1) - psi(i, j - 1)); v(i, j) = 0.5d0*(psi(i - 1, j) - psi(i + 1, j))
      if (u(i, j) .gt. 0) then
        ax = u(i, j)*(w(i, j) - w(i - 1, j))
      else
        ax = u(i, j)*(w(i + 1, j) - w(i, j))
      end if
      ay = 0.5d0*v(i, j)*(w(i, j + 1) - w(i, j - 1))
      wn(i, j) = w(i, j) + 0.1d0*(w(i + 1, j) + w(i - 1, j) + w(i, j + 1) + w(i, j - 1) - 4*w(i, j) - ax - ay)
    end do
  end do
  w(2:n - 1, 2:n - 1) = wn(2:n - 1, 2:n - 1)
end
