! Characters of kind 4 in UTF-8 files and in internal files.
program unicode
  implicit none
  character(kind=4, len=3) :: word, back
  character(kind=4, len=10) :: line
  character(10) :: bytes
  integer :: unit, number

  word = char(233, 4) // char(8364, 4) // char(128512, 4)
  open (newunit=unit, file='unicode.tmp', encoding='utf-8', status='replace')
  write (unit, '(a, i1)') word, 7
  rewind (unit)
  read (unit, '(a3, i1)') back, number
  if (back /= word .or. number /= 7) error stop 1
  close (unit)
  open (newunit=unit, file='unicode.tmp', access='stream')
  read (unit) bytes
  if (ichar(bytes(1:1)) /= 195 .or. ichar(bytes(6:6)) /= 240 .or. bytes(10:) /= '7') error stop 2
  close (unit, status='delete')

  write (line, '(i2, 1x, a)') 42, word
  if (line /= 4_'42 ' // word) error stop 3
  read (line, '(i2, 1x, a)') number, back
  if (number /= 42 .or. back /= word) error stop 4
end program
