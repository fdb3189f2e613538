! The corrected twin of host_value_overwritten.f90.
program main
  implicit none
  real :: t(10)
  integer :: i
  t = 0
  !$acc data copy(t)
  t(1) = 100
  !$acc update device(t(1:1))
  !$acc parallel loop
  do i = 2, 10
    t(i) = 1
  end do
  !$acc end data
  if (t(1) /= 100) error stop 1
  print '(a)', 'ok'
end program
