! The corrected twin of unset_copyout_border.f90.
program main
  implicit none
  real :: u(10)
  integer :: i
  u = 5
  !$acc parallel loop copy(u)
  do i = 2, 9
    u(i) = 1
  end do
  if (u(1) /= 5) error stop 1
  print '(a)', 'ok'
end program
