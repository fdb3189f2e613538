! An inner loop that names no level sums into the gang's private scalar.
program main
  implicit none
  integer :: a(8, 6), rows(6), s, i, j
  a = 2
  !$acc parallel loop gang private(s) copyin(a) copyout(rows)
  do j = 1, 6
    s = 0
    !$acc loop
    do i = 1, 8
      s = s + a(i, j) ! BUG: s, help: reduction
    end do
    rows(j) = s
  end do
  if (any(rows /= 16)) error stop 1
  print '(a)', 'ok'
end program
