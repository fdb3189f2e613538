! flags: -fcoarray=single
! Cobounds are those of the declaration or of ALLOCATE, and go along with the coarray.
program cobounds
  implicit none
  type :: field
    real, allocatable :: values(:)[:, :]
  end type
  integer, save :: grid(3)[2:4, 0:*]
  integer, allocatable :: old[:], new[:]
  type(field) :: f
  integer :: n

  if (any(lcobound(grid) /= [2, 0]) .or. any(ucobound(grid) /= [4, 0])) error stop 1
  if (any(this_image(grid) /= [2, 0]) .or. this_image() /= num_images()) error stop 2
  if (image_index(grid, [2, 0]) /= 1 .or. image_index(grid, [3, 0]) /= 0) error stop 3
  grid(:)[2, 0] = [1, 2, 3]
  if (grid(2) /= 2) error stop 4

  n = 7
  allocate (old[n:*], source=5)
  call move_alloc(old, new)
  if (lcobound(new, 1) /= 7 .or. new[7] /= 5) error stop 5
  allocate (f%values(4)[n, -1:*])
  associate (v => f%values)
    if (any(ucobound(v) /= [7, -1])) error stop 6
  end associate
  call reshaped(grid, n)
contains
  subroutine reshaped(a, first)
    integer :: first, a(3)[first:*]
    first = 0
    if (lcobound(a, 1) /= 7 .or. a(3)[7] /= 3) error stop 7
  end subroutine
end program
