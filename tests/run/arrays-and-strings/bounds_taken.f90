! The bounds that an allocatable takes from a value, and masks that select nothing.
program bounds_taken
  implicit none
  type :: box
    real(8), allocatable :: values(:)
  end type
  integer :: source(-2:0) = [1, 2, 3], counts(3) = 7
  integer, allocatable :: unallocated(:)
  integer, volatile :: zero = 0
  real, allocatable :: implied(:), written(:)
  type(box) :: b

  implied = source
  written = real(source)
  if (lbound(implied, 1) /= -2 .or. lbound(written, 1) /= 1 .or. any(implied /= written)) error stop 1
  b = box(source)
  if (lbound(b%values, 1) /= -2 .or. b%values(0) /= 3) error stop 2
  b = box(unallocated)
  if (allocated(b%values)) error stop 3

  where (source > 5) counts = 100/zero
  if (any(counts /= 7)) error stop 4
end program
