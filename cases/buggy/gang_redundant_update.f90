! Every gang runs a statement that is outside the loop.
program main
  implicit none
  integer :: a(16), steps(1), i
  steps = 0
  !$acc parallel num_gangs(4)
  steps(1) = steps(1) + 1 ! BUG: steps, help: serial
  !$acc loop gang
  do i = 1, 16
    a(i) = i
  end do
  !$acc end parallel
  if (steps(1) /= 1 .or. a(16) /= 16) error stop 1
  print '(a)', 'ok'
end program
