! The host reads a result before it has waited for the transfer.
program main
  implicit none
  real :: a(16)
  integer :: i
  a = 0
  !$acc parallel loop copyout(a) async
  do i = 1, 16
    a(i) = i
  end do
  if (a(16) /= 16) error stop 1 ! BUG: a, help: wait
  !$acc wait
  print '(a)', 'ok'
end program
