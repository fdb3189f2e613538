! A work array is the gang's own, but its vector lanes share it.
program main
  implicit none
  real :: a(8, 4), w(3)
  integer :: i, j, k
  !$acc parallel loop gang private(w)
  do j = 1, 4
    !$acc loop vector
    do i = 1, 8
      do k = 1, 3
        w(k) = i*k ! BUG: w, help: private(w)
      end do
      a(i, j) = sum(w)
    end do
  end do
  if (a(8, 4) /= 48) error stop 1
  print '(a)', 'ok'
end program
