! The corrected twin of false_independent.f90.
program main
  implicit none
  integer :: a(16), i
  a = 1
  !$acc kernels
  !$acc loop seq
  do i = 2, 16
    a(i) = a(i) + a(i - 1)
  end do
  !$acc end kernels
  if (a(16) /= 16) error stop 1
  print '(a)', 'ok'
end program
