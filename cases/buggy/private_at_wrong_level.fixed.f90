! The corrected twin of private_at_wrong_level.f90.
program main
  implicit none
  real :: a(8, 4), w(3)
  integer :: i, j, k
  !$acc parallel loop gang private(w)
  do j = 1, 4
    !$acc loop vector private(w)
    do i = 1, 8
      do k = 1, 3
        w(k) = i*k
      end do
      a(i, j) = sum(w)
    end do
  end do
  if (a(8, 4) /= 48) error stop 1
  print '(a)', 'ok'
end program
