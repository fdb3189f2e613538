! A routine of the API is given an array that is no longer present.
program main
  use openacc
  implicit none
  real :: field(40)
  field = 1
  call acc_copyin(field)
  call acc_delete(field)
  call acc_update_self(field) ! BUG: field
  print '(a)', 'ok'
end program
