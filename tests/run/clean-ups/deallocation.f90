! only Oxfort: gfortran frees whatever a pointer points to
! DEALLOCATE reports a target that ALLOCATE did not make, and leaves it alone.
program deallocation
  implicit none
  integer, target :: static(3) = 7
  integer, pointer :: whole(:), view(:), copy(:)
  integer :: status

  view => static
  deallocate (view, stat=status)
  if (status == 0 .or. any(view /= 7)) error stop 1
  allocate (whole(4))
  view => whole(::2)
  deallocate (view, stat=status)
  if (status == 0) error stop 2
  view => whole(3:)
  deallocate (view, stat=status)
  if (status == 0 .or. .not. associated(view)) error stop 5
  copy => view
  deallocate (copy, stat=status)
  if (status == 0) error stop 6
  copy => view(:1)
  deallocate (copy, stat=status)
  if (status == 0) error stop 7
  view(0:) => view
  deallocate (view, stat=status)
  if (status == 0) error stop 8
  allocate (view(2))
  deallocate (view)
  view(0:) => whole(1:)
  deallocate (view, stat=status)
  if (status /= 0 .or. associated(view)) error stop 3
  call in_a_frame
contains
  recursive subroutine in_a_frame
    real, target :: local
    real, pointer :: one
    one => local
    deallocate (one, stat=status)
    if (status == 0) error stop 4
  end subroutine
end program
