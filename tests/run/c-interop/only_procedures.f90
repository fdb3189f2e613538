! C_LOC needs no USE of the type of its result.
program only_procedures
  use iso_c_binding, only: c_loc, c_f_pointer
  implicit none
  integer, target :: value = 7
  integer, pointer :: alias
  call c_f_pointer(c_loc(value), alias)
  if (.not. associated(alias, value)) error stop 1
end program
