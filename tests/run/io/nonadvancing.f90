! Nonadvancing transfer, and lines that end in CRLF or in nothing.
program nonadvancing
  use iso_fortran_env, only: iostat_end, iostat_eor
  implicit none
  character(4) :: piece
  integer :: unit, status, size

  open (newunit=unit, file='nonadvancing.tmp', access='stream', status='replace')
  write (unit) 'abcdef', achar(13), achar(10), 'last'
  close (unit)
  open (newunit=unit, file='nonadvancing.tmp')
  read (unit, '(a)', advance='no', iostat=status, size=size) piece
  if (status /= 0 .or. size /= 4 .or. piece /= 'abcd') error stop 1
  read (unit, '(a)', advance='no', iostat=status, size=size) piece
  if (status /= iostat_eor .or. size /= 2 .or. piece /= 'ef') error stop 2
  read (unit, '(a)', iostat=status) piece
  if (status /= 0 .or. piece /= 'last') error stop 3
  read (unit, '(a)', iostat=status) piece
  if (status /= iostat_end) error stop 4

  rewind (unit)
  write (unit, '(a, 1x)', advance='no') 'a'
  write (unit, '(t2, a)', advance='no') 'b'
  rewind (unit)
  read (unit, '(a)') piece
  if (piece /= 'a  b') error stop 5
  read (unit, '(a)', iostat=status) piece
  if (status /= iostat_end) error stop 6
  close (unit, status='delete')
end program
