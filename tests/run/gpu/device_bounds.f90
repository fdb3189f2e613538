! flags: -acc=gpu-sim
! The number of gangs must not come from bounds that only the device has worked out.
program device_bounds
  implicit none
  type :: field
    real, allocatable :: x(:, :)
  end type
  type(field) :: f
  real :: other(16, 5)
  integer :: rows, columns, i, j
  allocate (f%x(16, 5), source=1.0)
  other = 2
  ! A launch for these would take the simulator minutes.
  rows = 2**20
  columns = 2**20
  !$acc kernels
  f%x = other + f%x(2, 2)
  rows = int(f%x(1, 1))
  columns = rows + 1
  do j = 1, columns
    do i = 1, rows
      other(i, j) = 0
    end do
  end do
  !$acc end kernels
  if (any(f%x /= 3) .or. count(other == 0) /= 12) error stop 1
end program
