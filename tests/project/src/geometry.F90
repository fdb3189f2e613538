module geometry
  use iso_c_binding, only: c_int
  implicit none
  interface
    integer(c_int) module function squares(n) bind(c)
      integer(c_int), value :: n
    end function
  end interface
#ifdef _OPENACC
  character(*), parameter :: mode = 'parallel'
#else
  character(*), parameter :: mode = 'serial'
#endif
end module
