! A search with backtracking, by ANY and FINDLOC on small sections.
program sudoku
  implicit none
  integer :: n, board(9, 9), found, k
  found = 0; n = 9
  do k = 1, 3
    board = 0; board(1, 1) = k; board(5, 5) = 4; found = 0
    call solve()
  end do
  print '(a, i16)', 'result', found
contains
  recursive subroutine solve()
    integer :: at(2), v, i, j
    at = findloc(board, 0)
    if (at(1) == 0) then
      found = found + 1; return
    end if
    i = 3*((at(1) - 1)/3); j = 3*((at(2) - 1)/3)
    do v = 1, n
      if (found >= 20000) return
      if (any(board(at(1), :) == v) .or. any(board(:, at(2)) == v) .or. any(board(i + 1:i + 3, j + 1:j + 3) == v)) cycle
      board(at(1), at(2)) = v; call solve(); board(at(1), at(2)) = 0
    end do
  end subroutine
end program
