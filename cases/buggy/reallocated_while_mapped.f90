! An assignment gives a mapped array new memory.
program main
  implicit none
  integer, allocatable :: a(:)
  a = [1, 2, 3]
  !$acc enter data copyin(a)
  a = [a, a] ! BUG: a, help: exit data delete(a)
  if (sum(a) /= 12) error stop 1
  print '(a)', 'ok'
end program
