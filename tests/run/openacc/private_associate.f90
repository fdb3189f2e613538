! flags: -fopenacc
! A private associate name leaves its selector shared.
program private_associate
  implicit none
  integer :: values(8), i
  values = 0
  associate (scratch => values)
    !$acc parallel loop private(scratch) copy(values)
    do i = 1, 8
      scratch(i) = i
      values(i) = 2 * scratch(i)
    end do
  end associate
  if (any(values /= [(2 * i, i = 1, 8)])) error stop
end program
