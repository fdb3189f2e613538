! The corrected twin of queues_unordered.f90.
program main
  implicit none
  real :: a(16), b(16)
  integer :: i
  !$acc data create(a) copyout(b)
  !$acc parallel loop async(1)
  do i = 1, 16
    a(i) = i
  end do
  !$acc parallel loop async(2) wait(1)
  do i = 1, 16
    b(i) = 2*a(i)
  end do
  !$acc wait
  !$acc end data
  if (b(16) /= 32) error stop 1
  print '(a)', 'ok'
end program
