! The corrected twin of endless_on_stale_value.f90.
program main
  implicit none
  real :: error
  error = 8
  !$acc data copyin(error)
  do while (error > 1)
    !$acc serial
    error = error/2
    !$acc end serial
    !$acc update self(error)
  end do
  !$acc end data
  print '(a)', 'ok'
end program
