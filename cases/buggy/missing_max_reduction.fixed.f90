! The corrected twin of missing_max_reduction.f90.
program main
  implicit none
  real :: a(8), largest
  integer :: i
  a = [(i, i=1, 8)]
  largest = 0
  !$acc parallel loop reduction(max:largest)
  do i = 1, 8
    if (a(i) > largest) largest = a(i)
  end do
  if (largest /= 8) error stop 1
  print '(a)', 'ok'
end program
