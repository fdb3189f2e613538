! The host wants the value that the last iteration left in a scalar.
program main
  implicit none
  integer :: a(10), last, i
  last = 0
  !$acc parallel loop copyout(a)
  do i = 1, 10
    last = i*i
    a(i) = last + 1
  end do
  if (last /= 100) error stop 1 ! BUG: last
  print '(a)', 'ok'
end program
