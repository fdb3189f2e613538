! only Oxfort: gfortran 16 refuses default values for components that LEN parameters size.
! Objects with LEN parameters that are saved or initialised, and their components across an array.
module rows
  implicit none
  type :: row(n)
    integer, len :: n
    integer :: cells(0:n) = 1
    character(n) :: name = 'row'
  end type
  type(row(2)) :: shared(3)
  type(row(1)) :: given = row(1)([5, 6], 'x'), pair(2) = [row(1)(7, 'y'), row(1)(8, 'z')]
contains
  integer function tally()
    type(row(3)), save :: kept
    kept%cells(3) = kept%cells(3) + 1
    tally = kept%cells(3)
  end function

  subroutine double(values)
    integer, intent(inout) :: values(:)
    values = 2*values
  end subroutine
end module

program len_static
  use rows
  implicit none
  integer, parameter :: known(2) = [size(given%cells), len(shared%name)]
  type(row(2)) :: one
  typeof(one) :: twin
  character(40) :: line = '&group one%cells(1)=9, one%name="ab" /'
  namelist /group/ one

  if (any(known /= 2) .or. twin%n /= 2) error stop 1
  if (any(given%cells /= [5, 6]) .or. any(pair%name /= ['y', 'z']) .or. any(pair%cells(1) /= [7, 8])) error stop 2
  if (tally() /= 2) error stop 3
  if (tally() /= 3) error stop 4

  shared%cells(2) = [10, 20, 30]
  shared(2:3)%cells(2) = shared(1:2)%cells(2)
  call double(shared(::2)%cells(2))
  if (any(shared%cells(2) /= [20, 10, 40]) .or. any(shared%cells(0) /= 1) .or. any(shared%name(2:) /= 'o')) error stop 5

  read (line, nml=group)
  if (any(one%cells /= [1, 9, 1]) .or. one%name /= 'ab') error stop 6
end program
