! A data construct ends while a queue still works on its array.
program main
  implicit none
  real :: a(16)
  integer :: i
  a = 0
  !$acc enter data copyin(a)
  !$acc parallel loop async(1) present(a)
  do i = 1, 16
    a(i) = i
  end do
  !$acc exit data copyout(a) ! BUG: a, help: wait(1)
  if (a(16) /= 16) error stop 1
  print '(a)', 'ok'
end program
