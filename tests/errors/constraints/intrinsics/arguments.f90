subroutine arguments(open_ended)
  implicit none
  real :: x, a(2, 3), open_ended(*)
  integer :: i
  x = sin(i)  ! error: argument `x` of `sin` must be real or complex, not integer(4)
  x = sin(x, x)  ! error: too many arguments for `sin`
  x = atan2(x)  ! error: argument `x` of `atan2` is missing
  x = atan2(x, 1d0)  ! error: must be real(4), not real(8)
  x = sum(a, maks=a > 0)  ! error: `sum` has no argument named `maks`
  x = sum(x)  ! error: must be an array
  x = sum(open_ended)  ! error: cannot be an assumed-size array
  x = maxval(a, transpose(a) > 0)  ! error: must have extent 2 in dimension 1, not 3
  i = size(a, 3)  ! error: must be a dimension from 1 to 2
  i = size(open_ended)  ! error: whose last extent is unknown
  i = int(x, i)  ! error: must be a constant
  i = int(x, 3)  ! error: there is no integer kind 3
  i = ishft(i, 33)  ! error: cannot exceed 32
  a = matmul(a, a)  ! error: must have extent 3 in dimension 1, not 2
  a = reshape([1., 2.], [2, 3])  ! error: must have at least 6 elements
  if (allocated(a)) return  ! error: must be an allocatable variable
  call random_number(1.0)  ! error: must be a variable
end subroutine
