! Diffusion on an unstructured mesh: fluxes over the edges, then their sum around each cell.
program mesh
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer, allocatable :: cells(:, :), edges(:, :)
  real(dp), allocatable :: t(:), flux(:), conductance(:), outward(:, :)
  integer :: side, n, e, c, k, step
  real(dp) :: change

  side = 160 + command_argument_count()
  n = side**2
  allocate (cells(2, 2*n), edges(4, n), t(n), flux(2*n), conductance(2*n), outward(4, n))
  do c = 1, n
    cells(:, c) = [c, modulo(c, n) + 1]
    cells(:, n + c) = [c, modulo(c + side - 1, n) + 1]
    edges(:, c) = [c, n + c, modulo(c - 2, n) + 1, n + modulo(c - side - 1, n) + 1]
    outward(:, c) = [1, 1, -1, -1]
    t(c) = sin(0.01_dp*c)**2
  end do
  conductance = [(0.1_dp + 0.05_dp*cos(0.3_dp*e), e=1, 2*n)]
  !$acc data copy(t) copyin(cells, edges, conductance, outward) create(flux)
  do step = 1, 2000
    !$acc parallel loop
    !$omp parallel do
    do e = 1, 2*n
      flux(e) = conductance(e)*(t(cells(2, e)) - t(cells(1, e)))
    end do
    !$acc parallel loop private(change)
    !$omp parallel do private(change)
    do c = 1, n
      change = 0
      !$acc loop seq
      do k = 1, 4
        change = change + outward(k, c)*flux(edges(k, c))
      end do
      t(c) = t(c) + change
    end do
  end do
  !$acc end data
  print '(a, es24.15)', 'result', sum(t**2)
end program
