! A tracer under a mask, in one `kernels` construct of several nests.
program ocean
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), allocatable :: t(:, :, :), u(:, :, :), mask(:, :, :), fx(:, :, :), h(:, :)
  integer, allocatable :: bottom(:, :)
  real(dp) :: z, cfl
  integer :: ni, nj, nk, ji, jj, jk, s
  ni = 62 + command_argument_count(); nj = 42; nk = 31
  allocate (t(ni, nj, nk), h(ni, nj), bottom(ni, nj)); allocate (u, mask, fx, mold=t)
  do concurrent(jk=1:nk, jj=1:nj, ji=1:ni)
    bottom(ji, jj) = 15 + mod(ji*jj, 16); mask(ji, jj, jk) = merge(1, 0, jk <= 15 + mod(ji*jj, 16))
    t(ji, jj, jk) = 20 - 0.5_dp*jk + sin(0.3_dp*ji); u(ji, jj, jk) = 0.2_dp*cos(0.2_dp*jj + 0.1_dp*jk); fx(ji, jj, jk) = 0
  end do
  !$acc data copy(t, h) copyin(u, mask, bottom, fx)
  do s = 1, 800
    cfl = 0
    !$acc kernels
    !$omp parallel do private(z)
    do jk = 1, nk
      do jj = 1, nj
        do ji = 2, ni - 1
          z = (0.25_dp + sign(0.25_dp, (t(ji + 1, jj, jk) - t(ji, jj, jk))*(t(ji, jj, jk) - t(ji - 1, jj, jk)))) &
              *(t(ji + 1, jj, jk) - t(ji - 1, jj, jk))
          fx(ji, jj, jk) = mask(ji, jj, jk)*u(ji, jj, jk)*(merge(t(ji, jj, jk), t(ji + 1, jj, jk), u(ji, jj, jk) > 0) + 0.01_dp*z)
        end do
      end do
    end do
    !$omp parallel do reduction(max:cfl)
    do jk = 1, nk
      do jj = 1, nj
        do ji = 2, ni - 1
          t(ji, jj, jk) = t(ji, jj, jk) - 0.01_dp*(fx(ji, jj, jk) - fx(ji - 1, jj, jk)); cfl = max(cfl, abs(fx(ji, jj, jk)))
        end do
      end do
    end do
    h = 0
    do jk = 1, nk
      h(:, :) = h(:, :) + t(:, :, jk)*mask(:, :, jk)
    end do
    do jj = 1, nj
      do ji = 1, ni
        jk = bottom(ji, jj); t(ji, jj, jk) = t(ji, jj, jk) + 1e-6_dp*h(ji, jj)
      end do
    end do
    !$acc end kernels
  end do
  !$acc end data
  print '(a, es20.6)', 'result', sum(t) + cfl
end program
