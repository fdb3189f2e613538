! The corrected twin of no_barrier_between_loops.f90.
program main
  implicit none
  real :: a(16), b(16)
  integer :: i
  a = 0
  !$acc parallel
  !$acc loop gang
  do i = 1, 16
    a(i) = i
  end do
  !$acc end parallel
  !$acc parallel
  !$acc loop gang
  do i = 1, 16
    b(i) = a(17 - i)
  end do
  !$acc end parallel
  if (b(1) /= 16) error stop 1
  print '(a)', 'ok'
end program
