! The corrected twin of gang_redundant_update.f90.
program main
  implicit none
  integer :: a(16), steps(1), i
  steps = 0
  !$acc serial
  steps(1) = steps(1) + 1
  !$acc end serial
  !$acc parallel num_gangs(4)
  !$acc loop gang
  do i = 1, 16
    a(i) = i
  end do
  !$acc end parallel
  if (steps(1) /= 1 .or. a(16) /= 16) error stop 1
  print '(a)', 'ok'
end program
