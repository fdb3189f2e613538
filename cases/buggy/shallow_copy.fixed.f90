! The corrected twin of shallow_copy.f90.
program main
  implicit none
  type :: grid
    real, allocatable :: height(:)
  end type
  type(grid) :: g
  integer :: i
  allocate (g%height(10), source=1.0)
  !$acc parallel loop copy(g, g%height)
  do i = 1, 10
    g%height(i) = 2
  end do
  if (any(g%height /= 2)) error stop 1
  print '(a)', 'ok'
end program
