! flags: -fopenacc
! C and Fortran share one run-time library.
program mixed
  use iso_c_binding
  use openacc
  implicit none
  interface
    function doubled_in_c(a, n) bind(c)
      import
      integer(c_int) :: a(*), doubled_in_c
      integer(c_int), value :: n
    end function
  end interface
  integer(c_int) :: a(4) = [1, 2, 3, 4]
  call acc_set_default_async(5)
  !$acc data copy(a)
  !$acc host_data use_device(a)
  if (doubled_in_c(a, 4) /= 5) error stop 1
  !$acc end host_data
  !$acc end data
  if (any(a /= [2, 4, 6, 8])) error stop 2
end program
