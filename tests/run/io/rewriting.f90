! Output to a sequential file ends it there, whichever way the program looks at it next.
program rewriting
  implicit none
  character(*), parameter :: name = 'rewriting.tmp'
  integer :: unit, i, size, status, value

  open (newunit=unit, file=name, status='replace', form='unformatted')
  call fill
  write (unit) 7
  inquire (unit, size=size)
  if (size /= 12) error stop 1

  call fill
  read (unit) value
  write (unit) 8
  backspace (unit)
  read (unit) value
  read (unit, iostat=status)
  if (value /= 8 .or. .not. is_iostat_end(status)) error stop 2

  call fill
  write (unit) (i, i=1, 50000)
  rewind (unit)
  write (unit) 9
  close (unit)
  inquire (file=name, size=size)
  if (size /= 12) error stop 3

  open (newunit=unit, file=name, status='replace')
  write (unit, '(a)') 'first', 'second', 'third'
  backspace (unit)
  backspace (unit)
  write (unit, '(a)') '2'
  close (unit)
  open (newunit=unit, file=name)
  inquire (unit, size=size)
  if (size /= 8) error stop 4
  close (unit, status='delete')
contains
  subroutine fill
    rewind (unit)
    do i = 1, 100
      write (unit) i
    end do
    rewind (unit)
  end subroutine
end program
