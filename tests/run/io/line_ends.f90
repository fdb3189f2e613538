! only Oxfort: what ends a record is for the processor to choose.
! Records that end in LF, CR LF or CR, and the ends of records that `$` and defined input see.
module words
  implicit none
  type :: word
    character(:), allocatable :: text
  contains
    procedure :: take
    generic :: read(formatted) => take
  end type
contains
  subroutine take(self, unit, iotype, values, iostat, iomsg)
    class(word), intent(inout) :: self
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    character :: next
    self%text = ''
    do while (len(self%text) < 20)
      read (unit, '(a1)', iostat=iostat) next
      if (iostat /= 0) exit
      self%text = self%text//next
    end do
    if (is_iostat_eor(iostat)) iostat = 0
  end subroutine
end module

program line_ends
  use words
  implicit none
  character, parameter :: cr = achar(13), lf = achar(10)
  character(8) :: lines(4), line
  type(word) :: w
  integer :: unit, count, status

  open (newunit=unit, file='ends.txt', access='stream')
  write (unit) 'one'//cr//'two'//cr//lf//cr//lf//'four'//lf
  close (unit)
  open (newunit=unit, file='ends.txt')
  read (unit, '(a)') lines
  if (any(lines /= [character(4) :: 'one', 'two', '', 'four'])) error stop 1
  backspace (unit); backspace (unit); backspace (unit)
  read (unit, '(dt)', advance='no', size=count) w
  if (count /= 3 .or. len(w%text) /= 3 .or. w%text /= 'two') error stop 2

  rewind (unit)
  write (unit, '(i2, $)') 1, 2, 3
  rewind (unit)
  read (unit, '(a)') line
  if (line /= ' 1 2 3') error stop 3
  close (unit, status='delete')

  endfile (20)
  rewind (20)
  read (20, iostat=status) count
  if (.not. is_iostat_end(status)) error stop 4
end program
