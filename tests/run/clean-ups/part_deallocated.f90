! only Oxfort: gfortran frees whatever a pointer points to
! stops: the target of 'column' is not a whole object that ALLOCATE made
program part_deallocated
  implicit none
  integer(8), pointer :: matrix(:, :), column(:)

  ! The word before the column looks like the size of a block.
  allocate (matrix(4, 4), source=33_8)
  column => matrix(:, 2)
  deallocate (column)
end program
