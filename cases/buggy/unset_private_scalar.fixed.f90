! The corrected twin of unset_private_scalar.f90.
program main
  implicit none
  real :: a(10), factor
  integer :: i
  factor = 3
  !$acc parallel loop firstprivate(factor)
  do i = 1, 10
    a(i) = factor*i
  end do
  if (a(10) /= 30) error stop 1
  print '(a)', 'ok'
end program
