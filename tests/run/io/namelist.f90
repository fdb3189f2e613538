! Namelist input with designators, comments and other groups, and output that reads back.
program namelist
  implicit none
  type :: point
    real :: x(2) = 0
    character(4) :: label = '-'
  end type
  type(point) :: path(0:1)
  integer :: grid(2, 3) = 0, t = 0, unit, status
  logical :: flags(3) = .false.
  complex(8) :: z = 0
  character(40) :: line
  namelist /setup/ path, grid, flags, t, z

  open (newunit=unit, status='scratch')
  write (unit, '(a)') '&other t = 9 /', ' &SETUP ! a comment', 'grid(:, 2) = 2*5, grid(1,3) = 6 7', &
    'path(0) = 1, 2, "a/b" path(1)%label(2:3) = ''xy''', 'path%x(2) = , 4.5', 'flags = T, , .t. t', '= 3 z=(1,', '2) /'
  rewind (unit)
  read (unit, setup)
  call check(1)

  rewind (unit)
  write (unit, nml=setup)
  path = point()
  grid = 0
  rewind (unit)
  read (unit, setup)
  call check(2)
  write (*, setup)

  line = '&setup grid(3, 1) = 1 /'
  read (line, setup, iostat=status)
  if (status /= 5010) error stop 3
  line = '&setup nothing = 1 /'
  read (line, setup, iostat=status)
  if (status /= 5010) error stop 4

contains

  subroutine check(code)
    integer, intent(in) :: code
    if (any(grid /= reshape([0, 0, 5, 5, 6, 7], [2, 3])) .or. t /= 3 .or. z /= (1, 2)) error stop code
    if (any(path(0)%x /= [1, 2]) .or. any(path(1)%x /= [0.0, 4.5])) error stop code
    if (any(path%label /= ['a/b', '-xy']) .or. any(flags .neqv. [.true., .false., .true.])) error stop code
  end subroutine
end program
