! A region sets only the interior of an array that is copied out whole.
program main
  implicit none
  real :: u(10)
  integer :: i
  u = 5
  !$acc parallel loop copyout(u)
  do i = 2, 9
    u(i) = 1
  end do
  if (u(1) /= 5) error stop 1 ! BUG: u, help: copy(u)
  print '(a)', 'ok'
end program
