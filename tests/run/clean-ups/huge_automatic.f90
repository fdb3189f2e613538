! only Oxfort: gfortran lets the size wrap around
! stops: 'cube'
program huge_automatic
  implicit none
  call fill(2**22 + command_argument_count())
contains
  subroutine fill(n)
    integer, intent(in) :: n
    real :: cube(n, n, n)
    cube = 1
    print *, cube(:, n, n)
  end subroutine
end program
