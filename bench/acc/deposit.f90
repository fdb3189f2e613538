! Particles in cells: a gather, a push, and a scatter by atomic updates.
program deposit
  implicit none
  integer, parameter :: dp = kind(1d0), cells = 512
  real(dp), allocatable :: x(:), v(:), density(:), field(:)
  real(dp) :: weight, total
  integer :: n, p, cell, step

  n = 200000 + command_argument_count()
  x = [(modulo(0.6180339887_dp*p, 1.0_dp)*cells, p=1, n)]
  v = [(sin(1.0_dp*p), p=1, n)]
  field = [(0.01_dp*sin(0.05_dp*cell), cell=0, cells)]
  allocate (density(0:cells), source=0.0_dp)
  !$acc data copy(x, v, density) copyin(field)
  do step = 1, 60
    !$acc parallel loop private(cell)
    !$omp parallel do simd private(cell)
    do p = 1, n
      cell = int(x(p))
      v(p) = v(p) + 0.1_dp*field(cell + 1)
      x(p) = x(p) + 0.1_dp*v(p)
      x(p) = x(p) - cells*floor(x(p)/cells)
    end do
    !$acc parallel loop private(cell, weight)
    !$omp parallel do private(cell, weight)
    do p = 1, n
      cell = min(int(x(p)), cells - 1)
      weight = x(p) - cell
      !$acc atomic update
      !$omp atomic update
      density(cell) = density(cell) + (1 - weight)
      !$acc atomic update
      !$omp atomic update
      density(cell + 1) = density(cell + 1) + weight
    end do
  end do
  !$acc end data
  total = sum([(cell*density(cell), cell=0, cells)])
  print '(a, es24.15)', 'result', total
end program
