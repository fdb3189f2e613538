! The corrected twin of construct_ends_before_queue.f90.
program main
  implicit none
  real :: a(16)
  integer :: i
  !$acc data copyout(a)
  !$acc parallel loop async(1)
  do i = 1, 16
    a(i) = i
  end do
  !$acc wait(1)
  !$acc end data
  if (a(16) /= 16) error stop 1
  print '(a)', 'ok'
end program
