! Internal files of length zero, a directory, and namelist lines that are exactly full.
program odd_files
  implicit none
  character(0) :: nothing
  character(30) :: lines(4)
  character :: vowels(5) = ['a', 'e', 'i', 'o', 'u'], letter
  integer :: unit, status, number
  namelist /group/ vowels

  number = 3
  read (nothing, '(2x, i4)') number
  if (number /= 0) error stop 1
  read (nothing, '(i4)', pad='no', iostat=status) number
  if (.not. is_iostat_end(status)) error stop 2
  read (nothing, *, iostat=status) number
  if (.not. is_iostat_end(status)) error stop 3

  open (newunit=unit, file='.', iostat=status)
  if (status == 0) error stop 4
  open (newunit=unit, file='.', action='read', access='stream')
  read (unit, iostat=status) letter
  if (status <= 0) error stop 5
  close (unit)

  open (newunit=unit, status='scratch', delim='none')
  write (unit, group)
  rewind (unit)
  read (unit, '(a)') lines
  if (any(lines /= [character(30) :: '&GROUP', ' VOWELS=aeiou,', '', ' /'])) error stop 6
end program
