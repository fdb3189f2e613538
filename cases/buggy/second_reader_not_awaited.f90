! Two queues read an array, and the host waits for only one before it is replaced.
program main
  implicit none
  integer :: src(30), a(30), b(30), i
  src = 1
  !$acc data copyin(src) copyout(a, b)
  !$acc parallel loop async(1)
  do i = 1, 30
    a(i) = src(i)
  end do
  !$acc parallel loop async(2)
  do i = 1, 30
    b(i) = src(i)
  end do
  !$acc wait(1)
  src = 5
  !$acc update device(src) ! BUG: src
  !$acc wait
  !$acc end data
  if (any(a + b /= 2)) error stop 1
  print '(a)', 'ok'
end program
