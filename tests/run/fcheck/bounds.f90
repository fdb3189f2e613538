! flags: -fcheck=bounds
program bounds
  implicit none
  integer :: table(2, -1:1), column
  table = 0
  column = command_argument_count() + 2
  print *, table(1, column) ! stops: bounds.f90:7: run-time error: subscript 2 of 'table' is 2, outside its bounds -1:1
end program
