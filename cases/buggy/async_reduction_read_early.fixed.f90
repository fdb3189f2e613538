! The corrected twin of async_reduction_read_early.f90.
program main
  implicit none
  integer :: total, i
  total = 0
  !$acc parallel loop reduction(+:total) async(1)
  do i = 1, 10
    total = total + i
  end do
  !$acc wait(1)
  if (total /= 55) error stop 1
  !$acc wait
  print '(a)', 'ok'
end program
