! A region uses the result of a reduction across its gangs before it has ended.
program main
  implicit none
  real :: a(10), s
  integer :: i
  a = 1
  s = 0
  !$acc parallel num_gangs(4) copy(a, s)
  !$acc loop gang reduction(+:s)
  do i = 1, 10
    s = s + a(i) ! BUG: s
  end do
  !$acc loop gang
  do i = 1, 10
    a(i) = a(i)/s
  end do
  !$acc end parallel
  if (any(abs(a - 0.1) > 1e-6)) error stop 1
  print '(a)', 'ok'
end program
