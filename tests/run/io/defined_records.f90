! only Oxfort: gfortran 16 loses its place after a child's slash (12.6.4.8.3).
! A child statement after a list-directed one that ended its record, and the message that a child leaves.
module stations
  implicit none
  type :: station
    integer :: number = 0
    character(4) :: code = ''
  contains
    procedure :: parse
    generic :: read(formatted) => parse
  end type
contains
  subroutine parse(self, unit, iotype, values, iostat, iomsg)
    class(station), intent(inout) :: self
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    read (unit, *) self%number
    if (iotype == 'DTslash') then
      read (unit, '(/, 1x, a)', iostat=iostat) self%code
    else
      read (unit, '(1x, a)', iostat=iostat) self%code
      iomsg = 'read ' // self%code
    end if
  end subroutine
end module

program defined_records
  use stations
  implicit none
  type(station) :: s
  character(20) :: message
  integer :: unit

  open (newunit=unit, status='scratch')
  write (unit, '(a)') '12', ' oslo', '34', ' bonn', '56', 'last'
  rewind (unit)
  read (unit, '(dt)', iomsg=message) s
  if (s%number /= 12 .or. s%code /= 'oslo' .or. message /= 'read oslo') error stop 1
  message = 'untouched'
  read (unit, '(dt"slash")', iomsg=message) s
  if (s%number /= 34 .or. s%code /= 'bonn' .or. message /= 'untouched') error stop 2
  read (unit, *) s%number
  if (s%number /= 56) error stop 3
end program
