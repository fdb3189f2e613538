! flags: -fcheck=pointer
program pointer
  implicit none
  integer, pointer :: missing => null()
  call show(missing) ! stops: pointer.f90:5: run-time error: 'missing' is not associated
contains
  subroutine show(value)
    integer, intent(in) :: value
    print *, value
  end subroutine
end program
