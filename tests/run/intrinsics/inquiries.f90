program inquiries
  use iso_c_binding
  implicit none
  real, allocatable, target :: a(:, :), b(:, :)
  real, pointer :: p(:, :), v(:)
  integer :: fixed(-1:1, 5:4), dim = 2

  allocate (a(0:2, -1:2), source=1.0)
  if (any(lbound(a) /= [0, -1]) .or. any(ubound(a) /= 2) .or. any(shape(a) /= [3, 4]) .or. size(a) /= 12) error stop 1
  if (lbound(a, dim) /= -1 .or. size(a, dim) /= 4 .or. any(ubound(a(:, 1:)) /= [3, 2]) .or. lbound(a + 1, 1) /= 1) error stop 2
  if (any(lbound(fixed) /= [-1, 1]) .or. any(ubound(fixed) /= [1, 0]) .or. ubound(fixed, dim) /= 0) error stop 3
  if (storage_size(a) /= 32 .or. sizeof(a) /= 48 .or. rank(a) /= 2) error stop 4
  p => a(::2, :)
  if (.not. associated(p, a(::2, :)) .or. associated(p, a) .or. is_contiguous(p) .or. .not. is_contiguous(a)) error stop 5
  call any_rank(p)
  call assumed_size(a)
  call move_alloc(a, b)
  if (allocated(a) .or. any(lbound(b) /= [0, -1])) error stop 6
  call c_f_pointer(c_loc(b), v, [12])
  v(5) = 7
  if (b(1, 0) /= 7 .or. .not. c_associated(c_loc(v), c_loc(b)) .or. c_associated(c_null_ptr)) error stop 7
contains
  subroutine any_rank(x)
    real :: x(..)
    if (rank(x) /= 2 .or. size(x) /= 8 .or. any(shape(x) /= [2, 4]) .or. ubound(x, 2) /= 4 .or. is_contiguous(x)) error stop 8
  end subroutine

  subroutine assumed_size(x)
    real :: x(2:4, 3:*)
    if (any(lbound(x) /= [2, 3]) .or. ubound(x, 1) /= 4 .or. size(x, dim - 1) /= 3) error stop 9
  end subroutine
end program
