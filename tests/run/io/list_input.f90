! Separators, repeat counts, null values, and values that span records.
program list_input
  implicit none
  character(24) :: lines(3)
  character(12) :: s, t
  integer :: n(8), i, count, status
  complex :: z
  logical :: p

  lines = [character(24) :: '1, ,2*3', ' , 2* 4 /', '5']
  n = -1
  read (lines, *) n
  if (any(n /= [1, -1, 3, 3, -1, -1, 4, -1])) error stop 1

  lines = [character(24) :: 'bare ''it''''s'' (1.5,', '-2d0) .TRUE', '']
  read (lines, *) s, t, z, p
  if (s /= 'bare' .or. t /= "it's" .or. z /= (1.5, -2) .or. .not. p) error stop 2

  lines = [character(24) :: '3 10 20', '30', '']
  read (lines, *) count, n(2:2 * count:2)
  if (any(n(:6) /= [1, 10, 3, 20, -1, 30])) error stop 3

  read (lines, *, end=10) (n(i), i = 1, 8)
  error stop 4
10 continue
  if (i /= 5) error stop 5 ! only Oxfort: the standard leaves `i` undefined (12.11.3)

  lines(1) = '1.5'
  read (lines, *, iostat=status) i
  if (status /= 5010) error stop 6
end program
