program data_statements
  implicit none
  type :: pair
    integer :: key
    real :: values(2)
  end type
  integer, parameter :: three = 3
  integer :: i, j, grid(3, 3), odd(-2:3), mask
  integer old(2) /8, 9/
  character(6) :: word
  complex :: z
  type(pair) :: pairs(2), whole
  integer, pointer :: nowhere
  data ((grid(i, j), j = i, 3), i = 1, 3) /three*1, 2*2, 3/, grid(2:3, 1), grid(3, 2) /3*0/
  data odd(3:-1:-2) /1, 2, 3/, odd(-2:2:2) /0*9, 3*-4/
  data word(1:2), word(3:) /'abc', 'd'/
  data z%re, z%im /1, 2.5/ ! only Oxfort: gfortran 16 takes no complex part here
  data pairs%key, pairs(2)%values, whole /5, 6, 2*0.5, pair(7, [1.0, 2.0])/
  data nowhere /null()/, mask /255/
  if (any(grid /= reshape([1, 0, 0, 1, 2, 0, 1, 2, 3], [3, 3]))) error stop 1
  if (any(odd /= [-4, 3, -4, 2, -4, 1])) error stop 2
  if (word /= 'abd') error stop 3
  if (z /= (1.0, 2.5)) error stop 6 ! only Oxfort: it needs that DATA statement
  if (any(pairs%key /= [5, 6]) .or. any(pairs(2)%values /= 0.5) .or. whole%values(2) /= 2) error stop 4
  if (associated(nowhere) .or. mask /= 255 .or. any(old /= [8, 9])) error stop 5
end program
