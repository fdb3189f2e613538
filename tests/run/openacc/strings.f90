! flags: -fopenacc
program strings
  implicit none
  character(8) :: words(3) = ['  abab  ', '        ', 'babbab a'], shifted(3)
  integer :: found(9, 3), i
  !$acc parallel loop
  do i = 1, 3
    found(1:3, i) = [len_trim(words(i)), len(trim(words(i))), index(words(i), '', back=.true.)]
    found(4:6, i) = [index(words(i), 'ab'), index(words(i), 'ab', back=.true.), index(words(i)(:1), 'ba')]
    found(7:9, i) = [scan(words(i), 'xb'), verify(words(i), 'a ', back=.true.), merge(1, 0, words(i) < 'b')]
    shifted(i) = adjustl(words(i))
  end do
  if (any(found(:, 1) /= [6, 6, 9, 3, 5, 0, 4, 6, 1])) error stop 1
  if (any(found(:, 2) /= [0, 0, 9, 0, 0, 0, 0, 0, 1])) error stop 2
  if (any(found(:, 3) /= [8, 8, 9, 2, 5, 0, 1, 6, 0])) error stop 3
  if (any(shifted /= ['abab    ', '        ', 'babbab a'])) error stop 4
end program
