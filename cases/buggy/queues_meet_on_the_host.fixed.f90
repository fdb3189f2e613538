! The corrected twin of queues_meet_on_the_host.f90.
program main
  implicit none
  integer :: a(30), b(30), i
  !$acc parallel loop copyout(a) async(1)
  do i = 1, 30
    a(i) = i
  end do
  !$acc parallel loop copyin(a) copyout(b) async(2) wait(1)
  do i = 1, 30
    b(i) = a(i)
  end do
  !$acc wait
  if (b(7) /= 7) error stop 1
  print '(a)', 'ok'
end program
