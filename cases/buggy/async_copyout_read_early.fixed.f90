! The corrected twin of async_copyout_read_early.f90.
program main
  implicit none
  real :: a(16)
  integer :: i
  a = 0
  !$acc parallel loop copyout(a) async
  do i = 1, 16
    a(i) = i
  end do
  !$acc wait
  if (a(16) /= 16) error stop 1
  !$acc wait
  print '(a)', 'ok'
end program
