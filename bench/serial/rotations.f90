! The eigenvalues of a symmetric matrix, by plane rotations of its rows and columns.
program rotations
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), allocatable :: a(:, :), kept(:)
  real(dp) :: angle, c, s
  integer :: n, p, q, sweep

  n = 250 + command_argument_count()
  a = reshape([((1/(1.0_dp + abs(p - q)) + merge(0.1_dp*p, 0.0_dp, p == q), p=1, n), q=1, n)], [n, n])
  do sweep = 1, 8
    do p = 1, n - 1
      do q = p + 1, n
        if (abs(a(p, q)) < 1e-30_dp) cycle
        angle = 0.5_dp*atan(2*a(p, q)/(a(q, q) - a(p, p)))
        c = cos(angle); s = sin(angle)
        kept = a(:, p)
        a(:, p) = c*kept - s*a(:, q)
        a(:, q) = s*kept + c*a(:, q)
        kept = a(p, :)
        a(p, :) = c*kept - s*a(q, :)
        a(q, :) = s*kept + c*a(q, :)
      end do
    end do
  end do
  print '(a, es24.15)', 'result', maxval([(a(p, p), p=1, n)])
end program
