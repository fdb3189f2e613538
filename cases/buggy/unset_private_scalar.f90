! A scale factor is private where it should be firstprivate.
program main
  implicit none
  real :: a(10), factor
  integer :: i
  factor = 3
  !$acc parallel loop private(factor)
  do i = 1, 10
    a(i) = factor*i ! BUG: factor, help: firstprivate
  end do
  if (a(10) /= 30) error stop 1
  print '(a)', 'ok'
end program
