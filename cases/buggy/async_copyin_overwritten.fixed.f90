! The corrected twin of async_copyin_overwritten.f90.
program main
  use openacc
  implicit none
  real :: buffer(16)
  buffer = 1
  call acc_copyin_async(buffer, 3)
  call acc_wait(3)
  buffer = 2
  call acc_wait_all()
  call acc_copyout(buffer)
  print '(a)', 'ok'
end program
