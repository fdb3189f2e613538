! Searches that skip whole blocks, and array operations that run through several columns as one.
program searches
  use ieee_arithmetic
  implicit none
  integer :: n, i, at
  real, allocatable :: x(:), grid(:, :), other(:, :)
  real :: nan

  nan = ieee_value(nan, ieee_quiet_nan)
  n = 700 + command_argument_count()
  do at = 1, n - 1, 127
    x = [(mod(i, 5), i=1, n)]
    x([at, n]) = 9
    if (maxloc(x, 1) /= at .or. maxloc(x, 1, back=.true.) /= n .or. minloc(-x, 1, x > 3) /= at) error stop 1
    if (findloc(x, 9.0, 1) /= at .or. findloc(x(:n - 1), 9.0, 1, back=.true.) /= at) error stop 2
    if (.not. any(x(:n - 1) > 8) .or. any(x(:at - 1) > 8) .or. all(x(:n - 1) < 9)) error stop 3
    x(:at - 1) = nan
    if (maxloc(x, 1) /= at .or. maxloc(x(:at - 1), 1) /= min(1, at - 1)) error stop 4
    grid = reshape([(0.0, i=1, 2*n), x], [n, 3])
    if (any(maxloc(grid) /= [at, 3])) error stop 5
    if (any(pack(x, x > 8) /= 9) .or. size(pack(x, x > 8)) /= 2) error stop 6
  end do

  n = 3 + command_argument_count()
  grid = reshape([(i, i=1, 40*n)], [n, 40])
  other = 2*grid
  other(:, 2:) = other(:, 2:) - grid(:, :39)
  other(2:, :) = other(2:, :) + 1000
  if (any(other(:, 40) /= [121, 1122, 1123]) .or. any(other(:, 1) /= [2, 1004, 1006])) error stop 7
  if (sum(grid) /= 60*121 .or. sum(grid(:2, :)) /= 60*121 - 3*20*41 .or. sum(grid(:, 40:1:-1)) /= 60*121) error stop 8
  other = grid - spread(grid(:, 1), 2, 40)
  if (any(other(:, 40) /= 117)) error stop 9

  x = [(0.5*i, i=1, 50)]
  do i = 1, 49
    if (bracket(0.5*i) /= i .or. bracket(0.5*i + 0.4) /= i) error stop 10
  end do
  if (turns(n + 4) /= 1707) error stop 11
contains
  integer function bracket(wanted)
    real, intent(in) :: wanted
    integer :: low, high, middle
    low = 1; high = size(x)
    do while (high - low > 1)
      middle = (low + high)/2
      if (x(middle) > wanted) then
        high = middle
      else
        low = middle
      end if
    end do
    bracket = low
  end function

  ! Each arm reads what the other sets, and the one not taken would overflow.
  integer function turns(count)
    integer, intent(in) :: count
    integer :: a, b, k
    a = 1; b = 2
    do k = 1, count
      if (mod(k, 3) == 0) then
        a = b - a
      else
        b = a + b
      end if
    end do
    turns = 100*b + a
    a = huge(a) - count + 7
    if (count < 0) then
      a = a + 1
    else
      b = 0
    end if
    turns = turns + b + (a - huge(a))
  end function
end program
