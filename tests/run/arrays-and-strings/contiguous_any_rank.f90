! An assumed-rank array with gaps is copied for a CONTIGUOUS dummy, and copied back.
program contiguous_any_rank
  use iso_c_binding
  implicit none
  integer :: table(4, 3), i
  table = reshape([(i, i=1, 12)], [4, 3])
  call pass_on(table(4:1:-2, ::2))
  if (any(table(:, 1) /= [1, 102, 3, 104]) .or. any(table(:, 3) /= [9, 110, 11, 112])) error stop 1
  if (any(table(:, 2) /= [5, 6, 7, 8])) error stop 2
contains
  subroutine pass_on(values)
    integer :: values(..)
    call raise(values)
  end subroutine

  subroutine raise(values)
    integer, contiguous, target :: values(..)
    integer, pointer :: flat(:)
    call c_f_pointer(c_loc(values), flat, [size(values)])
    if (any(flat /= [4, 2, 12, 10])) error stop 3
    flat = flat + 100
  end subroutine
end program
