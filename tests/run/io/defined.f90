! Defined input/output: DT, list-directed, namelist and unformatted, with dispatch on the dynamic type.
module fractions
  implicit none
  type :: ratio
    integer :: top = 0, bottom = 1
  contains
    procedure :: show, parse, store
    generic :: write(formatted) => show
    generic :: read(formatted) => parse
    generic :: write(unformatted) => store
  end type
  type, extends(ratio) :: odds
  contains
    procedure :: show => show_odds
  end type
contains
  subroutine show(self, unit, iotype, values, iostat, iomsg)
    class(ratio), intent(in) :: self
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    write (unit, '(a, 1x, i0, "/", i0, *(1x, i0))', iostat=iostat, iomsg=iomsg) iotype, self%top, self%bottom, values
  end subroutine

  subroutine show_odds(self, unit, iotype, values, iostat, iomsg)
    class(odds), intent(in) :: self
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    write (unit, '(i0, " to ", i0)', iostat=iostat) self%top, self%bottom
  end subroutine

  subroutine parse(self, unit, iotype, values, iostat, iomsg)
    class(ratio), intent(inout) :: self
    integer, intent(in) :: unit, values(:)
    character(*), intent(in) :: iotype
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    read (unit, '(i1, 1x, i1)', iostat=iostat) self%top, self%bottom
    if (self%bottom == 0) then
      iostat = 77
      iomsg = 'division by zero'
    end if
  end subroutine

  subroutine store(self, unit, iostat, iomsg)
    class(ratio), intent(in) :: self
    integer, intent(in) :: unit
    integer, intent(out) :: iostat
    character(*), intent(inout) :: iomsg
    write (unit, iostat=iostat) real(self%top) / self%bottom
  end subroutine
end module

program defined
  use fractions
  implicit none
  type(ratio) :: r(2), half = ratio(1, 2)
  class(ratio), allocatable :: bet
  character(40) :: line, message
  integer :: unit, status, tail
  real :: values(2)
  namelist /group/ half

  line = '1/4 3/2'
  read (line, '(dt, 1x, dt)') r
  write (line, '(dt"a"(7, 8), "|", dt)') r
  if (line /= 'DTa 1/4 7 8 |DT 3/2') error stop 1
  allocate (bet, source=odds(5, 1))
  write (line, *) bet, half
  if (line /= ' 5 to 1 LISTDIRECTED 1/2') error stop 2
  write (line, group)
  if (index(line, 'HALF=NAMELIST 1/2') == 0) error stop 3

  open (newunit=unit, status='scratch', form='unformatted')
  write (unit) r, 9
  rewind (unit)
  read (unit) values, tail
  if (any(values /= [0.25, 1.5]) .or. tail /= 9) error stop 4

  line = '1/0'
  read (line, '(dt)', iostat=status, iomsg=message) half
  if (status /= 77 .or. message /= 'division by zero') error stop 5
end program
