! flags: -std=f2023
! only Oxfort: gfortran does not yet allocate these strings
program receivers
  implicit none
  character(:), allocatable :: text, message, empty
  character(:, 4), allocatable :: wide
  character(200) :: fixed
  integer, allocatable :: never(:)
  integer :: status, number

  write (text, '(i0, a)') 12, 'a '
  if (len(text) /= 4 .or. text /= '12a') error stop 1
  write (text, '(2a)') text, repeat('x', 5000)
  if (len(text) /= 5004) error stop 2
  write (empty, '()')
  write (wide, '(i3)') 7
  if (len(empty) /= 0 .or. len(wide) /= 3 .or. wide /= 4_'  7') error stop 3

  read (text, '(i2)', iostat=status, iomsg=message) number
  if (allocated(message)) error stop 4
  read (text, '(i3)', iostat=status, iomsg=fixed) number
  read (text, '(i3)', err=1, iomsg=message) number
  error stop 5
1 if (message /= fixed .or. len(message) /= len_trim(fixed)) error stop 6
  deallocate (never, stat=status, errmsg=fixed)
  deallocate (never, stat=status, errmsg=message)
  if (message /= fixed .or. len(message) /= len_trim(fixed)) error stop 7

  call get_command_argument(0, fixed)
  call get_command_argument(0, text, status=status)
  if (status /= 0 .or. text /= fixed .or. len(text) /= len_trim(fixed)) error stop 8
  call get_environment_variable('NO SUCH NAME', text, status=status)
  if (status /= 1 .or. len(text) /= 0) error stop 9
end program
