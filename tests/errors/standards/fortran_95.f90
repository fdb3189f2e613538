! flags: -std=f95
module old
  type :: cell
    real, allocatable :: load(:) ! error: an allocatable component is not part of Fortran 95
  end type
  real, volatile :: flag ! error: VOLATILE is not part of Fortran 95
  integer :: good(2) = (/1, 2/)
  integer :: bad(2) = [1, 2] ! error: a constructor in brackets is not part of Fortran 95
  character*8 :: name
contains
  subroutine step(x)
    real :: x
    if (x) 1, 1, 1
1   pause ! error: PAUSE is not part of Fortran 95
    associate (y => x) ! error: ASSOCIATE is not part of Fortran 95
      flush (6) ! error: FLUSH or WAIT is not part of Fortran 95
    end associate
  end subroutine
end module
