! Fields on input: blanks, implied decimal points, scale factors, short records and bad values.
program formatted_input
  implicit none
  character(30) :: line
  character(3) :: word
  integer :: i, j, status
  integer(1) :: small
  real :: x, y, z
  logical :: p, q

  line = ' 1 2 1 2'
  read (line, '(i4, bz, i4)') i, j
  if (i /= 12 .or. j /= 102) error stop 1
  line = '12345  1.5 15+1'
  read (line, '(f5.2, 1p, f5.2, f5.1)') x, y, z
  if (x /= 123.45 .or. y /= 0.15 .or. z /= 15) error stop 2
  read (line(:2), '(bz, i4)') i
  if (i /= 1200) error stop 20
  line = '7,8'
  read (line, '(2i10)') i, j ! only Oxfort: gfortran 16 lets a comma end a field only with -std=legacy
  if (i /= 7 .or. j /= 8) error stop 3 ! only Oxfort: it needs the line above
  line = ' .true. f  ff abcde'
  read (line, '(l7, l2, z4, 1x, a5)') p, q, i, word
  if (.not. p .or. q .or. i /= 255 .or. word /= 'cde') error stop 4
  line = '-inf  NaN'
  read (line, '(f4.0, f5.0)') x, y
  if (x >= -huge(x) .or. y == y) error stop 5
  line = '-128 128 1x'
  read (line, '(i4)') small
  if (small + 1 /= -127) error stop 6
  read (line, '(4x, i4)', iostat=status) small
  if (status /= 5011) error stop 7
  read (line, '(8x, i3)', iostat=status) i
  if (status /= 5010) error stop 8
  read (line, '(f4.0)', iostat=status) i
  if (status /= 5006) error stop 9
  read (line, '(i4)', iostat=status) i, j
  if (status /= -1) error stop 10
end program
