! The work array is the gang's, but the inner loop is parallel too.
program main
  implicit none
  integer :: a(8, 6), w(2), i, j
  !$acc parallel loop gang private(w) copyout(a)
  do j = 1, 6
    !$acc loop
    do i = 1, 8
      w(1) = i ! BUG: w
      w(2) = j
      a(i, j) = w(1)*w(2)
    end do
  end do
  if (a(8, 6) /= 48) error stop 1
  print '(a)', 'ok'
end program
