! Record markers, byte order, subrecords, structures, and direct and stream access.
program unformatted
  implicit none
  type :: pair
    integer(1) :: tag
    real(8) :: values(2)
  end type
  character(*), parameter :: name = 'unformatted.tmp'
  type(pair) :: p(2)
  integer :: unit, words(4), status, length, position, i
  integer, allocatable :: big(:), back(:)
  integer(1) :: bytes(10)

  open (newunit=unit, file=name, form='unformatted', status='replace', convert='big_endian')
  write (unit) 258_2
  close (unit)
  open (newunit=unit, file=name, access='stream')
  read (unit) bytes
  if (any(bytes /= [0, 0, 0, 2, 1, 2, 0, 0, 0, 2])) error stop 1

  ! One record in two subrecords, as a record over 2 GiB is stored.
  write (unit, pos=1) -4, 10, 4, 8, 20, 30, -8
  inquire (unit, pos=position, size=length)
  if (position /= 29 .or. length /= 28) error stop 2
  close (unit)
  open (newunit=unit, file=name, form='unformatted')
  read (unit) words(:3)
  if (any(words(:3) /= [10, 20, 30])) error stop 3
  backspace (unit)
  read (unit, iostat=status) words
  if (status /= 5016) error stop 4

  big = [(i, i = 1, 100000)]
  allocate (back(size(big)))
  rewind (unit)
  write (unit) 1, big, 2
  write (unit) big(::25000)
  rewind (unit)
  read (unit) i, back
  read (unit) words(4:1:-1)
  if (any(back /= big) .or. any(words /= [75001, 50001, 25001, 1])) error stop 5
  close (unit, status='delete')

  inquire (iolength=length) p
  if (length /= 34) error stop 6
  open (newunit=unit, status='scratch', access='direct', recl=length)
  write (unit, rec=3) pair(1, [2, 3]), pair(4, [5, 6])
  write (unit, rec=1) 9
  inquire (unit, nextrec=i)
  read (unit, rec=3) p
  if (i /= 2 .or. p(2)%tag /= 4 .or. any(p(1)%values /= [2, 3])) error stop 7
  write (unit, rec=1, iostat=status) p, 1
  if (status /= 5015) error stop 8
  read (unit, rec=4, iostat=status) i
  if (status <= 0) error stop 9
end program
