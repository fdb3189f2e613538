! Two streams of light through the layers of each column, in several bands.
program radiation
  implicit none
  integer, parameter :: dp = kind(1d0), layers = 50, bands = 16
  real(dp), allocatable :: depth(:, :), warmth(:, :), heating(:, :)
  real(dp) :: passing(layers), down(0:layers), up
  integer :: n, column, k, band, step

  n = 2000 + command_argument_count()
  allocate (depth(n, layers), warmth(n, layers), heating(n, layers))
  do concurrent(k=1:layers, column=1:n)
    depth(column, k) = 0.001_dp*k*(1.5_dp + sin(0.01_dp*column))
    warmth(column, k) = 200 + 2*k
  end do
  !$acc data copyin(depth) copy(warmth) create(heating)
  do step = 1, 30
    !$acc parallel loop gang vector private(passing, down)
    !$omp parallel do private(passing, down, up)
    do column = 1, n
      heating(column, :) = 0
      do band = 1, bands
        down(0) = 0
        do k = 1, layers
          passing(k) = exp(-band*depth(column, k))
          down(k) = down(k - 1)*passing(k) + (1 - passing(k))*5.67e-8_dp*warmth(column, k)**4
        end do
        up = 460
        do k = layers, 1, -1
          heating(column, k) = heating(column, k) + (1 - passing(k))*(up + down(k - 1) - 1.134e-7_dp*warmth(column, k)**4)
          up = up*passing(k) + (1 - passing(k))*5.67e-8_dp*warmth(column, k)**4
        end do
      end do
      warmth(column, :) = warmth(column, :) + 0.001_dp*heating(column, :)
    end do
  end do
  !$acc end data
  print '(a, es24.15)', 'result', sum(warmth**2)
end program
