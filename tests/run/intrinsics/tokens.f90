! only Oxfort: gfortran 16 has no TOKENIZE.
! The string procedures of Fortran 2023.
program tokens
  use iso_c_binding
  implicit none
  character(:), allocatable :: words(:), separators(:)
  character(:), pointer :: view
  character(8), target :: buffer
  integer, allocatable :: first(:), last(:)
  integer :: position

  call tokenize('one,,three;', ',;', words, separators)
  if (len(words) /= 5 .or. any(words /= ['one  ', '     ', 'three', '     '])) error stop 1
  if (any(separators /= [',', ',', ';'])) error stop 2
  call tokenize('one,,three;', ',;', first, last)
  if (any(first /= [1, 5, 6, 12]) .or. any(last /= [3, 4, 10, 11])) error stop 3
  position = 4
  call split('one,two', ',', position)
  if (position /= 8) error stop 4
  call split('one,two', ',', position, back=.true.)
  if (position /= 4) error stop 5
  buffer = 'text'
  buffer = f_c_string(buffer)
  call c_f_strpointer(c_loc(buffer), view, 8)
  if (len(view) /= 4 .or. view /= 'text' .or. f_c_string('a ', .true.) /= 'a '//c_null_char) error stop 6
end program
