! Finite elements: element matrices with MATMUL, assembled into a band, and solved by Cholesky's method.
program fem
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), allocatable :: band(:, :), load(:)
  real(dp) :: ke(8, 8), b(3, 8), d(3, 3), xy(4, 2), dn(2, 4), jac(2, 2), det, s, t
  integer :: nx, n, w, i, j, k, p, q, g, dof(8), nodes(4), round
  nx = 60 + command_argument_count(); n = 2*(nx + 1)**2; w = 2*nx + 5
  allocate (band(0:w, n), load(n))
  d = reshape([1.0_dp, 0.3_dp, 0.0_dp, 0.3_dp, 1.0_dp, 0.0_dp, 0.0_dp, 0.0_dp, 0.35_dp], [3, 3])
  do round = 1, 6
    band = 0; band(0, :) = 0.01_dp; load = 1
    do j = 1, nx
      do i = 1, nx
        nodes = (j - 1)*(nx + 1) + i + [0, 1, nx + 2, nx + 1]
        dof(1::2) = 2*nodes - 1; dof(2::2) = 2*nodes
        xy(:, 1) = i + [0, 1, 1, 0] + 0.1_dp*sin(1.0_dp*nodes); xy(:, 2) = j + [0, 0, 1, 1]
        ke = 0
        do g = 0, 8
          s = 0.77_dp*(mod(g, 3) - 1); t = 0.77_dp*(g/3 - 1)
          dn(1, :) = 0.25_dp*[t - 1, 1 - t, 1 + t, -1 - t]; dn(2, :) = 0.25_dp*[s - 1, -1 - s, 1 + s, 1 - s]
          jac = matmul(dn, xy); det = jac(1, 1)*jac(2, 2) - jac(1, 2)*jac(2, 1)
          dn = matmul(reshape([jac(2, 2), -jac(2, 1), -jac(1, 2), jac(1, 1)], [2, 2])/det, dn)
          b = 0; b(1, 1::2) = dn(1, :); b(2, 2::2) = dn(2, :); b(3, 1::2) = dn(2, :); b(3, 2::2) = dn(1, :)
          ke = ke + det*matmul(transpose(b), matmul(d, b))
        end do
        do q = 1, 8
          do p = 1, 8
            if (dof(p) >= dof(q)) band(dof(p) - dof(q), dof(q)) = band(dof(p) - dof(q), dof(q)) + ke(p, q)
          end do
        end do
      end do
    end do
    do j = 1, n
      band(0, j) = sqrt(band(0, j)); band(1:, j) = band(1:, j)/band(0, j)
      do k = 1, min(w, n - j)
        band(0:w - k, j + k) = band(0:w - k, j + k) - band(k, j)*band(k:w, j)
      end do
      load(j) = load(j)/band(0, j); k = min(w, n - j)
      load(j + 1:j + k) = load(j + 1:j + k) - load(j)*band(1:k, j)
    end do
  end do
  print '(a, es20.8)', 'result', sum(load**2)
end program
