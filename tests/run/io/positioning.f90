! BACKSPACE, ENDFILE and REWIND in sequential files of both forms. A write ends the file.
program positioning
  implicit none
  call exercise('formatted')
  call exercise('unformatted')

contains

  subroutine exercise(form)
    character(*), intent(in) :: form
    integer :: unit, i, status
    open (newunit=unit, status='scratch', form=form)
    do i = 1, 30000
      call put(unit, form, i)
    end do
    do i = 1, 20000
      backspace (unit)
    end do
    if (get(unit, form) /= 10001) error stop 1
    call put(unit, form, 7)
    backspace (unit)
    if (get(unit, form) /= 7) error stop 2
    if (get(unit, form) /= -1) error stop 3
    if (get(unit, form) /= -5001) error stop 4
    backspace (unit)
    call put(unit, form, 8)
    rewind (unit)
    if (get(unit, form) /= 1) error stop 5
    endfile (unit)
    rewind (unit, iostat=status)
    if (status /= 0) error stop 6
    if (get(unit, form) /= 1) error stop 7
    if (get(unit, form) /= -1) error stop 8
    close (unit)
  end subroutine

  subroutine put(unit, form, value)
    integer, intent(in) :: unit, value
    character(*), intent(in) :: form
    if (form == 'formatted') then
      write (unit, *) value, 0
    else
      write (unit) value, 0
    end if
  end subroutine

  integer function get(unit, form)
    integer, intent(in) :: unit
    character(*), intent(in) :: form
    integer :: status
    if (form == 'formatted') then
      read (unit, *, iostat=status) get
    else
      read (unit, iostat=status) get
    end if
    if (status /= 0) get = -abs(status)
  end function
end program
