program main
  use geometry
  implicit none
  call report(squares(10))
end program
