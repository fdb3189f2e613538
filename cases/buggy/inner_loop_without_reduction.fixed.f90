! The corrected twin of inner_loop_without_reduction.f90.
program main
  implicit none
  integer :: a(8, 6), rows(6), s, i, j
  a = 2
  !$acc parallel loop gang private(s) copyin(a) copyout(rows)
  do j = 1, 6
    s = 0
    !$acc loop reduction(+:s)
    do i = 1, 8
      s = s + a(i, j)
    end do
    rows(j) = s
  end do
  if (any(rows /= 16)) error stop 1
  print '(a)', 'ok'
end program
