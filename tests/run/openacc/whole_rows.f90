! flags: -fopenacc
! Gangs get equal parts, whole rows or groups of rows, as there are more rows. Each iteration runs once either way.
program whole_rows
  implicit none
  integer, parameter :: width = 701
  integer, allocatable :: visits(:, :)
  integer :: rows, i, j
  rows = 1
  do while (rows < 1200)
    allocate (visits(width, rows + 1), source=0)
    !$acc parallel loop collapse(2) copy(visits)
    do j = 1, rows
      do i = 1, width
        visits(i, j) = visits(i, j) + nint(exp(sin(real(i + j)))/100) + 1
      end do
    end do
    if (any(visits(:, :rows) /= 1) .or. any(visits(:, rows + 1) /= 0)) error stop rows
    deallocate (visits)
    rows = rows + 1 + rows/3
  end do
end program
