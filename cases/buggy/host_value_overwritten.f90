! The end of a data construct overwrites a boundary value that the host set.
program main
  implicit none
  real :: t(10)
  integer :: i
  t = 0
  !$acc data copy(t)
  t(1) = 100
  !$acc parallel loop
  do i = 2, 10
    t(i) = 1
  end do
  !$acc end data
  if (t(1) /= 100) error stop 1 ! BUG: t, help: update
  print '(a)', 'ok'
end program
