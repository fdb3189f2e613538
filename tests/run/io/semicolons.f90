! A semicolon separates list-directed values only where the decimal symbol is a comma.
program semicolons
  implicit none
  character(20) :: line
  character(4) :: word
  integer :: first, second, status
  real :: x, y
  namelist /pair/ first, second

  line = '1;2'
  read (line, *, iostat=status) first, second
  if (status <= 0) error stop 1
  read (line, *, iostat=status) x, y
  if (status <= 0) error stop 2
  read (line, *) word
  if (word /= '1;2') error stop 3
  read (line, *, decimal='comma') first, second
  if (first /= 1 .or. second /= 2) error stop 4
  line = ';2'
  read (line, *, iostat=status) first, second
  if (status <= 0) error stop 5
  line = '&pair first=3 ; /'
  read (line, pair)
  if (first /= 3) error stop 6
end program
