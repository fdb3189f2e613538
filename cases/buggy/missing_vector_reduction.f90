! The lanes of an inner loop add to their gang's total.
program main
  implicit none
  real :: a(8, 4), y(4), row
  integer :: i, j
  a = 1
  !$acc parallel loop gang private(row)
  do j = 1, 4
    row = 0
    !$acc loop vector
    do i = 1, 8
      row = row + a(i, j) ! BUG: row, help: reduction
    end do
    y(j) = row
  end do
  if (any(y /= 8)) error stop 1
  print '(a)', 'ok'
end program
