! The inner loop runs along a recurrence, though it is said to be independent.
program main
  implicit none
  integer :: a(8, 6), i, k
  a = 1
  !$acc parallel loop copy(a)
  do i = 1, 8
    !$acc loop
    do k = 2, 6
      a(i, k) = a(i, k - 1) + 1 ! BUG: a
    end do
  end do
  if (any(a(:, 6) /= 6)) error stop 1
  print '(a)', 'ok'
end program
