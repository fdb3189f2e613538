! flags: -fopenacc
! Gangs on the host's cores can use internal files at the same time.
program internal_io
  implicit none
  integer, parameter :: n = 3000
  integer :: res(n), j
  character(12) :: text
  !$acc parallel loop private(text)
  do j = 1, n
    write (text, '(i0)') j
    read (text, *) res(j)
  end do
  if (any(res /= [(j, j = 1, n)])) error stop 1
end program
