! Connections, and what INQUIRE says about them.
program open_inquire
  implicit none
  character(*), parameter :: name = 'open_inquire.tmp'
  character(12) :: words(6)
  character(80) :: message
  integer :: unit, number, status
  logical :: exists, opened

  open (newunit=unit, file=name, status='old', iostat=status, iomsg=message)
  if (status /= 2 .or. index(message, name) == 0) error stop 1
  open (newunit=unit, file=name // '  ', status='new', action='write', decimal='comma')
  inquire (file='./' // name, number=number, opened=opened, access=words(1), form=words(2), action=words(3), &
           decimal=words(4), read=words(5), position=words(6))
  if (number /= unit .or. .not. opened) error stop 2
  if (any(words /= [character(12) :: 'SEQUENTIAL', 'FORMATTED', 'WRITE', 'COMMA', 'NO', 'ASIS'])) error stop 3
  write (unit, '(f3.1)') 1.5
  open (unit, decimal='point')
  write (unit, '(f3.1)') 2.5
  read (unit, *, iostat=status) number
  if (status /= 5007) error stop 4
  close (unit)

  open (17, file=name, status='new', err=10)
  error stop 5
10 open (17, file=name, position='append')
  write (17, '(a)') 'end'
  rewind (17)
  read (17, '(a)') words(:3)
  if (any(words(:3) /= ['1,5', '2.5', 'end'])) error stop 6
  close (17, status='delete')
  inquire (file=name, exist=exists, opened=opened, number=number)
  if (exists .or. opened .or. number /= -1) error stop 7
end program
