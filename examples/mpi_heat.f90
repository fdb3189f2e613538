! Heat in a rod, split among MPI ranks. Each rank runs its part on its share of the cores, or on its GPU.
!
!   OMPI_FC=oxfort mpif90 -O3 -march=native -fopenacc mpi_heat.f90 -o mpi_heat
!   mpirun -n 2 ./mpi_heat
program mpi_heat
  use mpi_f08
  implicit none
  integer, parameter :: dp = kind(1d0), cells = 1000000, steps = 200
  real(dp), parameter :: pi = acos(-1.0_dp), rate = 0.25_dp, wave = 1001*pi/(cells + 1)
  real(dp), allocatable :: now(:), next(:)
  real(dp) :: own, total, exact
  integer :: rank, ranks, left, right, first, last, i, step

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  left = merge(MPI_PROC_NULL, rank - 1, rank == 0)
  right = merge(MPI_PROC_NULL, rank + 1, rank == ranks - 1)
  first = int(int(cells, 8)*rank/ranks) + 1
  last = int(int(cells, 8)*(rank + 1)/ranks)

  ! Each end has one more cell: the neighbour's, or the rod's cold end.
  allocate (now(first - 1:last + 1), next(first:last), source=0.0_dp)
  now(first:last) = [(sin(wave*i), i=first, last)]

  !$acc data copyin(now) create(next)
  do step = 1, steps
    !$acc update self(now(first:first), now(last:last))
    call exchange(now(first), left, now(last + 1), right)
    call exchange(now(last), right, now(first - 1), left)
    !$acc update device(now(first - 1:first - 1), now(last + 1:last + 1))
    !$acc kernels
    next(:) = now(first:last) + rate*(now(:last - 1) - 2*now(first:last) + now(first + 1:))
    now(first:last) = next
    !$acc end kernels
  end do
  own = 0
  !$acc parallel loop reduction(+:own)
  do i = first, last
    own = own + now(i)**2
  end do
  !$acc end data

  call MPI_Reduce(own, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, 0, MPI_COMM_WORLD)
  exact = (1 - 4*rate*sin(wave/2)**2)**(2*steps)
  if (rank == 0) print '(a, f12.10, a, f12.10)', 'energy left: ', 2*total/(cells + 1), '   exact: ', exact
  call MPI_Finalize()
contains
  subroutine exchange(edge, to, halo, from)
    real(dp), intent(in) :: edge
    real(dp), intent(inout) :: halo
    integer, intent(in) :: to, from
    call MPI_Sendrecv(edge, 1, MPI_DOUBLE_PRECISION, to, 0, halo, 1, MPI_DOUBLE_PRECISION, from, 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  end subroutine
end program
