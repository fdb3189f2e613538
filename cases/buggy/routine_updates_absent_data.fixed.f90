! The corrected twin of routine_updates_absent_data.f90.
program main
  use openacc
  implicit none
  real :: field(40)
  field = 1
  call acc_copyin(field)
  call acc_update_self(field)
  call acc_delete(field)
  print '(a)', 'ok'
end program
