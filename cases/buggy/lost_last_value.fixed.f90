! The corrected twin of lost_last_value.f90.
program main
  implicit none
  integer :: a(10), last, i
  last = 0
  !$acc kernels loop copyout(a)
  do i = 1, 10
    last = i*i
    a(i) = last + 1
  end do
  if (last /= 100) error stop 1
  print '(a)', 'ok'
end program
