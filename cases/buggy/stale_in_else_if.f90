! The stale value is read by an ELSE IF.
program main
  implicit none
  integer :: flags(2), i
  flags = 0
  !$acc data copyin(flags)
  !$acc serial
  flags(2) = 1
  !$acc end serial
  if (flags(1) == 1) then
    i = 1
  else if (flags(2) == 1) then ! BUG: flags
    i = 2
  else
    error stop 1
  end if
  !$acc end data
  print '(a)', 'ok'
end program
