! The host sums a component that the device has changed.
program main
  implicit none
  type :: grid
    real, allocatable :: rho(:)
  end type
  type(grid) :: g
  real :: mass
  integer :: i
  allocate (g%rho(10), source=0.0)
  call send_grid
  !$acc parallel loop present(g)
  do i = 1, 10
    g%rho(i) = 2
  end do
  mass = sum(g%rho) ! BUG: rho, help: update self(g%rho)
  !$acc exit data delete(g%rho, g)
  if (mass /= 20) error stop 1
  print '(a)', 'ok'
contains
  subroutine send_grid
    !$acc enter data copyin(g, g%rho)
  end subroutine
end program
