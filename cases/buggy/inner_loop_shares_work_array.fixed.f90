! The corrected twin of inner_loop_shares_work_array.f90.
program main
  implicit none
  integer :: a(8, 6), w(2), i, j
  !$acc parallel loop gang private(w) copyout(a)
  do j = 1, 6
    !$acc loop private(w)
    do i = 1, 8
      w(1) = i
      w(2) = j
      a(i, j) = w(1)*w(2)
    end do
  end do
  if (a(8, 6) /= 48) error stop 1
  print '(a)', 'ok'
end program
