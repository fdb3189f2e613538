subroutine specifiers(line, x)
  character(10) :: line
  real :: x
  integer :: status
  open (10, flie='a') ! error: FLIE= is not a specifier of OPEN
  open (10, file='a', file='b') ! error: FILE= appears more than once
  open (file='a') ! error: OPEN needs UNIT= or NEWUNIT=
  open (newunit=status) ! error: needs FILE= or STATUS='SCRATCH'
  open (10, access='random') ! error: ACCESS= must be one of
  open (10, access='random', iostat=status) ! warning: ACCESS= must be one of
  open (10, recl=x) ! error: RECL= must be of type integer
  close (*) ! error: UNIT= cannot be `*`
  rewind (-3) ! error: cannot be negative
  inquire (10, file='a') ! error: FILE= cannot appear with UNIT=
  inquire (10, exist=status) ! error: EXIST= must be of type logical
  write (10, *, end=1) x ! error: END= is not a specifier of WRITE
  write (10, *, advance='no') x ! error: ADVANCE= needs an explicit format
  write (line) x ! error: unformatted transfer needs a unit number
  write ('text', *) x ! error: an internal file must be a character variable
  read (10, '(f5.0)', eor=1) x ! error: EOR= needs ADVANCE='NO'
1 continue
end subroutine

pure subroutine talks(x)
  real, intent(in) :: x
  print *, x ! error: a pure procedure cannot have
end subroutine
