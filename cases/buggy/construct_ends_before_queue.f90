! A data construct copies its array out while a queue still works on it.
program main
  implicit none
  real :: a(16)
  integer :: i
  !$acc data copyout(a)
  !$acc parallel loop async(1)
  do i = 1, 16
    a(i) = i
  end do
  !$acc end data ! BUG: a, help: wait(1)
  if (a(16) /= 16) error stop 1
  print '(a)', 'ok'
end program
