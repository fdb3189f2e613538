! A loop waits for a value that changes only on the device.
program main
  implicit none
  real :: error
  error = 8
  !$acc data copyin(error)
  do while (error > 1) ! BUG: error, help: update self
    !$acc serial
    error = error/2
    !$acc end serial
  end do
  !$acc end data
  print '(a)', 'ok'
end program
