! A recurrence in a kernels region is declared independent.
program main
  implicit none
  integer :: a(16), i
  a = 1
  !$acc kernels
  !$acc loop independent
  do i = 2, 16
    a(i) = a(i) + a(i - 1) ! BUG: a, help: seq
  end do
  !$acc end kernels
  if (a(16) /= 16) error stop 1
  print '(a)', 'ok'
end program
