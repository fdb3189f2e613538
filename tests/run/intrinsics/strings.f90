program strings
  implicit none
  character(8), parameter :: p = '  abcab '
  character(8) :: s = p, names(3) = ['pear ', 'apple', 'plum ']
  character(8, 4) :: wide = 4_'  abcab '
  integer :: n = 2

  if (any([len_trim(s), index(s, 'ab'), index(s, 'ab', .true.), scan(s, 'cb'), verify(s, ' b', back=.true.), &
    index(s, '', .true.), scan(s, 'z')] /= [7, 3, 6, 4, 6, 9, 0])) error stop 1
  if (any([len_trim(p), index(p, 'ab'), index(p, 'ab', .true.), scan(p, 'cb'), verify(p, ' b', back=.true.), &
    index(p, '', .true.), scan(p, 'z')] /= [7, 3, 6, 4, 6, 9, 0])) error stop 2
  if (adjustl(s) /= 'abcab' .or. adjustr(s) /= '   abcab' .or. adjustl(p) /= 'abcab') error stop 3
  if (trim(s)//'|' /= '  abcab|' .or. repeat(s(3:4), n)//'|' /= 'abab|' .or. len(repeat(s, n - 2)) /= 0) error stop 4
  if (ichar(char(198 + n)) /= 200 .or. achar(63 + n) /= 'A' .or. .not. llt(s, 'a')) error stop 5
  if (len_trim(wide) /= 7 .or. index(wide, 4_'ca') /= 5 .or. adjustl(wide) /= 4_'abcab') error stop 6
  if (max(s, 'b', 'a') /= 'b' .or. len(min(s(:n), 'abc')) /= 3) error stop 7
  if (maxval(names) /= 'plum' .or. minloc(names, 1) /= 2 .or. findloc(names, 'plum', 1) /= 3) error stop 8
  if (any(len_trim(names) /= [4, 5, 4]) .or. any(adjustr(names(:2)) /= ['    pear', '   apple'])) error stop 9
  if (any(eoshift(names, n) /= ['plum', '    ', '    ']) .or. merge(s(3:3), 'z', n > 1) /= 'a') error stop 10
end program
