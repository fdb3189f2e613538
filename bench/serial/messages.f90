! Building and parsing short texts with internal files, as loggers and input readers do.
program messages
  implicit none
  character(80) :: line
  character(16) :: key, number
  character(:), allocatable :: text
  real(kind(1d0)) :: value, total
  integer :: i, id

  total = 0
  do i = 1, 150000 + command_argument_count()
    write (number, '(i0)') i
    text = 'cell_'//trim(number)
    write (line, '(a, 1x, i0, 1x, f0.4, 1x, l1)') text, mod(i, 97), sqrt(real(i)), mod(i, 2) == 0
    read (line, *) key, id, value
    total = total + id + value
    read (key(6:), '(i10)') id
    total = total + id
  end do
  print '(a, es24.15)', 'result', total
end program
