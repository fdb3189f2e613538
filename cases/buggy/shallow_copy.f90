! A clause lists a structure, but not the component that the region uses.
program main
  implicit none
  type :: grid
    real, allocatable :: height(:)
  end type
  type(grid) :: g
  integer :: i
  allocate (g%height(10), source=1.0)
  !$acc parallel loop copy(g)
  do i = 1, 10
    g%height(i) = 2 ! BUG: height
  end do
  if (any(g%height /= 2)) error stop 1
  print '(a)', 'ok'
end program
