! The corrected twin of stale_in_else_if.f90.
program main
  implicit none
  integer :: flags(2), i
  flags = 0
  !$acc data copyin(flags)
  !$acc serial
  flags(2) = 1
  !$acc end serial
  !$acc update self(flags)
  if (flags(1) == 1) then
    i = 1
  else if (flags(2) == 1) then
    i = 2
  else
    error stop 1
  end if
  !$acc end data
  print '(a)', 'ok'
end program
