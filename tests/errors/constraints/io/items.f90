module hidden
  type :: secret
    integer, private :: value
  end type
end module

program items
  use hidden
  type :: list
    integer, allocatable :: values(:)
  end type
  type(list) :: numbers
  type(secret) :: key
  class(secret), allocatable :: some
  integer :: i, j
  namelist /group/ i
  print *, numbers ! error: its component `values` is allocatable
  print *, key ! error: its component `value` is private
  print *, some ! error: a polymorphic input/output item
  read *, (i, i = 1, 2) ! error: cannot be the variable of its implied DO
  print *, ((j, i = 1, 2), i = 1, 2) ! error: already the variable of an implied DO
  write (*, group) i ! error: a namelist WRITE cannot have a list
  write (*, nml=i) ! error: NML= must name a namelist group
end program
