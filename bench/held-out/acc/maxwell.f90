! Maxwell's equations on a staggered grid, in array syntax.
program maxwell
  implicit none
  real, allocatable, dimension(:, :, :) :: ex, ey, ez, hx, hy, hz
  integer :: n, s
  n = 50 + command_argument_count()
  allocate (ex(n, n, n), source=0.0); ey = ex; ez = ex; hx = ex; hy = ex; hz = ex; ez(20:30, 20:30, 20:30) = 1
  !$acc data copy(ex, ey, ez, hx, hy, hz)
  do s = 1, 1000
    !$acc kernels
    hx(:, :n-1, :n-1) = hx(:, :n-1, :n-1) + 0.5*(ey(:, :n-1, 2:) - ey(:, :n-1, :n-1) - ez(:, 2:, :n-1) + ez(:, :n-1, :n-1))
    hy(:n-1, :, :n-1) = hy(:n-1, :, :n-1) + 0.5*(ez(2:, :, :n-1) - ez(:n-1, :, :n-1) - ex(:n-1, :, 2:) + ex(:n-1, :, :n-1))
    hz(:n-1, :n-1, :) = hz(:n-1, :n-1, :) + 0.5*(ex(:n-1, 2:, :) - ex(:n-1, :n-1, :) - ey(2:, :n-1, :) + ey(:n-1, :n-1, :))
    ex(:, 2:, 2:) = ex(:, 2:, 2:) + 0.5*(hz(:, 2:, 2:) - hz(:, :n-1, 2:) - hy(:, 2:, 2:) + hy(:, 2:, :n-1))
    ey(2:, :, 2:) = ey(2:, :, 2:) + 0.5*(hx(2:, :, 2:) - hx(2:, :, :n-1) - hz(2:, :, 2:) + hz(:n-1, :, 2:))
    ez(2:, 2:, :) = ez(2:, 2:, :) + 0.5*(hy(2:, 2:, :) - hy(:n-1, 2:, :) - hx(2:, 2:, :) + hx(2:, :n-1, :))
    !$acc end kernels
  end do
  !$acc end data
  print '(a, es20.3)', 'result', sum(real(ez, 8)**2)
end program
