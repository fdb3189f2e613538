! Concatenations that are assigned with no temporary.
program joining
  implicit none
  character(8) :: line, other
  character(:), allocatable, target :: text
  character(:), pointer :: same
  integer :: i

  line = 'ab'; other = 'xyz'
  do i = 1, 3
    line = trim(line)//'-'//trim(other)
  end do
  if (line /= 'ab-xyz-x') error stop 1
  line = trim(other)//'!'
  if (line /= 'xyz!') error stop 2
  line = trim(line)//line(:2)//trim(line)
  if (line /= 'xyz!xyxy') error stop 3
  line(3:6) = other(:1)//''
  if (line /= 'xyx   xy') error stop 4

  text = trim(other)//'12'
  text = text(4:)//text//text(:1)
  if (text /= '12xyz12x' .or. len(text) /= 8) error stop 5
  same => text
  text = text(5:)//text(:4)
  if (.not. associated(same, text) .or. same /= 'z12x12xy') error stop 6
end program
