! only Oxfort: gfortran 16 does not report this write.
! A write that the system refuses is an error of the statement.
program failed_write
  implicit none
  integer :: unit, status
  open (newunit=unit, file='/dev/full', action='write')
  write (unit, *, iostat=status) 'no room'
  if (status /= 28) error stop 1
end program
