! only Oxfort: gfortran 16 has F_C_STRING too, and refuses a second one.
! A program from before Fortran 2023 keeps its own meaning for the names that the intrinsic modules have gained.
module own_strings
  use iso_c_binding
  use iso_fortran_env
  implicit none
  integer, parameter :: real16 = real128
contains
  integer function f_c_string(text)
    character(*), intent(in) :: text
    f_c_string = len(text)
  end function

  ! It has no interface body.
  module subroutine reset(count)
    integer, intent(out) :: count
    count = 0
  end subroutine
end module

program newer_names
  use iso_c_binding
  use iso_fortran_env
  use own_strings
  implicit none
  integer :: count = 1
  call reset(count)
  if (f_c_string('abc') /= 3 .or. real16 /= real128 .or. count /= 0) error stop 1
end program
