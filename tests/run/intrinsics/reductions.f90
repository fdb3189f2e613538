program reductions
  use ieee_arithmetic
  implicit none
  integer, parameter :: p(2, 3) = reshape([4, 1, 9, 9, 2, 6], [2, 3])
  integer :: a(2, 3) = p, dim = 2
  real :: x(3), none(0)

  if (sum(a) /= 31 .or. product(a, a < 5) /= 8 .or. count(a > 3) /= 4 .or. sum(p, p > 4) /= 24) error stop 1
  if (any(sum(a, 1) /= [5, 18, 8]) .or. any(sum(a, dim) /= [15, 16]) .or. any(sum(p, 2) /= [15, 16])) error stop 2
  if (any(maxval(a, 2, a < 9) /= [4, 6]) .or. any(minval(a, dim - 1) /= minval(p, 1))) error stop 3
  if (any(maxloc(a) /= [1, 2]) .or. any(maxloc(a, back=.true.) /= [2, 2]) .or. any(maxloc(p) /= [1, 2])) error stop 4
  if (any(minloc(a, dim) /= [3, 1]) .or. any(minloc(a, mask=a > 9) /= 0) .or. any(minloc(p, 2) /= [3, 1])) error stop 5
  if (any(findloc(a, 9) /= [1, 2]) .or. any(findloc(a, 9., 1, back=.true.) /= [0, 2, 0])) error stop 6
  if (any(all(a > 1, 2) .neqv. [.true., .false.]) .or. any(any(a > 6, 1) .neqv. any(p > 6, 1))) error stop 7
  if (iall(a(:, 2)) /= 9 .or. iany(a) /= 15 .or. iparity(a) /= iparity(p) .or. parity(a > 3)) error stop 8
  if (dot_product(a(1, :), a(2, :)) /= 97 .or. dot_product(a(:, 1)*(0, 1), [(0, 1), (0, 1)]) /= 5) error stop 9
  if (any(matmul(a, transpose(a)) /= reshape([101, 97, 97, 118], [2, 2]))) error stop 10
  if (any(matmul(a, [1, 0, 2]) /= [8, 13]) .or. any(matmul([1, 2], a) /= matmul([1, 2], p))) error stop 11
  if (maxval(none) /= -huge(x) .or. minval(a(:, :0)) /= huge(a) .or. sum(a, .false.) /= 0) error stop 12
  x = [3e30, 0.0, 4e30]
  if (abs(norm2(x) - 5e30) > 1e24 .or. abs(norm2(x*1d200) - 5d230) > 1d224 .or. norm2(x(2:2)) /= 0) error stop 13
  x(1) = ieee_value(x(1), ieee_quiet_nan)
  if (minval(x) /= 0 .or. maxloc(x, 1) /= 3 .or. .not. ieee_is_nan(maxval(x(:1))) .or. maxloc(x(:1), 1) /= 1) error stop 14
  x = ieee_value(x, ieee_negative_inf)
  if (maxval(x) /= x(1) .or. maxloc(x, 1) /= 1) error stop 15
  if (masked(a) /= 31 .or. masked(a, a > 8) /= 18) error stop 16
  if (reduce(a, add) /= 31 .or. any(reduce(a, add, 2, a > 6, -1) /= 9) .or. reduce(a(:0, 1), add, identity=7) /= 7) error stop 17 ! only Oxfort: gfortran 16 crashes on REDUCE
contains
  integer function masked(values, mask)
    integer, intent(in) :: values(:, :)
    logical, intent(in), optional :: mask(:, :)
    masked = sum(values, mask=mask)
  end function

  pure integer function add(i, j)
    integer, intent(in) :: i, j
    add = i + j
  end function
end program
