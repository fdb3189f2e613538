program main
  use grids, only: grid, norm, relax => smooth
  implicit none
  type(grid) :: g
  integer :: i
  g%cells = [1.0, 2.0]
  i = 1
  call relax(g%cells, weight=0.5)
  print *, norm(g), norm(2.0), i ! the final answer
  call report(i)
end program
