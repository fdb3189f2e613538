program rearrangement
  implicit none
  type pair
    integer :: key
    real :: value
  end type
  integer, parameter :: p(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3])
  integer :: a(2, 3) = p, v(4) = [1, 2, 3, 4], two = 2
  type(pair) :: pairs(2) = [pair(1, 1.5), pair(2, 2.5)]

  if (any([transpose(a)] /= [1, 3, 5, 2, 4, 6]) .or. any(transpose(a) /= transpose(p))) error stop 1
  if (any(cshift(v, -5) /= [4, 1, 2, 3]) .or. any([cshift(a, [1, 2], two)] /= [3, 6, 5, 2, 1, 4])) error stop 2
  if (any(cshift(a, [1, 2], 2) /= cshift(p, [1, 2], 2)) .or. size(cshift(v(:0), two)) /= 0) error stop 3
  if (any(eoshift(v, -1) /= [0, 1, 2, 3]) .or. any([eoshift(a, 2, [8, 9], two)] /= [5, 6, 8, 9, 8, 9])) error stop 4
  if (any([spread(v(:2), 1, two)] /= [1, 1, 2, 2]) .or. any([spread(v(:2), two, 2)] /= [1, 2, 1, 2])) error stop 5
  if (any(pack(a, a > 4) /= [5, 6]) .or. any(pack(a, a > 4, v) /= [5, 6, 3, 4]) .or. size(pack(a, .true.)) /= 6) error stop 6
  if (any([unpack(v, a > 3, -a)] /= [-1, -2, -3, 1, 2, 3]) .or. any(unpack([7], p == 2, 0) /= merge(7, 0, a == 2))) error stop 7
  if (any([reshape(v, [two, 3], [8], [2, 1])] /= [1, 4, 2, 8, 3, 8])) error stop 8
  if (any([reshape([1, 2, 3, 4], [2, 3], [8], [2, 1])] /= [1, 4, 2, 8, 3, 8])) error stop 9
  if (any([reshape(a(:, 1:3:2), [1, 4])] /= [1, 2, 5, 6]) .or. any([reshape(v, [2, 2], order=[two, 1])] /= [1, 3, 2, 4])) error stop 10
  v = cshift(v, 1)
  pairs = cshift(pairs, 1)
  if (any(v /= [2, 3, 4, 1]) .or. any(pairs%key /= [2, 1])) error stop 11
  if (transfer(pairs(2)%value, 0) /= int(z'3fc00000') .or. transfer(1.5, 0) /= int(z'3fc00000')) error stop 12
  if (any(transfer(pairs, v) /= transfer([pair(2, 2.5), pair(1, 1.5)], [0]))) error stop 13
  if (transfer(v(1:3:2) + 63, 'abcde') /= 'A'//repeat(achar(0), 3)//'C' .or. size(transfer('abcde', v)) /= 2) error stop 14
end program
