! An IF statement keeps a maximum, with no clause.
program main
  implicit none
  real :: a(8), largest
  integer :: i
  a = [(i, i=1, 8)]
  largest = 0
  !$acc parallel loop
  do i = 1, 8
    if (a(i) > largest) largest = a(i) ! BUG: largest, help: reduction
  end do
  if (largest /= 8) error stop 1
  print '(a)', 'ok'
end program
