! The host refills a buffer that a queue is still sending.
program main
  use openacc
  implicit none
  real :: buffer(16)
  buffer = 1
  call acc_copyin_async(buffer, 3)
  buffer = 2 ! BUG: buffer, help: wait(3)
  call acc_wait_all()
  call acc_copyout(buffer)
  print '(a)', 'ok'
end program
