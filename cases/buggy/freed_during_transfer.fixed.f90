! The corrected twin of freed_during_transfer.f90.
program main
  implicit none
  integer, allocatable :: buffer(:)
  integer :: total, i
  allocate (buffer(30), source=2)
  total = 0
  !$acc parallel loop copyin(buffer) reduction(+:total) async(3)
  do i = 1, 30
    total = total + buffer(i)
  end do
  !$acc wait(3)
  deallocate (buffer)
  !$acc wait
  if (total /= 60) error stop 1
  print '(a)', 'ok'
end program
