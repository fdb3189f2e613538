! The host tests a sum that a queue is still making.
program main
  implicit none
  integer :: total, i
  total = 0
  !$acc parallel loop reduction(+:total) async(1)
  do i = 1, 10
    total = total + i
  end do
  if (total /= 55) error stop 1 ! BUG: total, help: wait(1)
  !$acc wait
  print '(a)', 'ok'
end program
