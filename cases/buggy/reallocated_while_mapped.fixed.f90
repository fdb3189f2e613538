! The corrected twin of reallocated_while_mapped.f90.
program main
  implicit none
  integer, allocatable :: a(:)
  a = [1, 2, 3]
  !$acc enter data copyin(a)
  !$acc exit data delete(a)
  a = [a, a]
  if (sum(a) /= 12) error stop 1
  print '(a)', 'ok'
end program
