! A stencil reaches a column that was not mapped.
program main
  implicit none
  real :: u(4, 0:7), v(4, 6)
  integer :: i, j
  u = 1
  !$acc parallel loop collapse(2) copyin(u(:, 1:6)) copyout(v)
  do j = 1, 6
    do i = 1, 4
      v(i, j) = u(i, j - 1) + u(i, j + 1) ! BUG: u, help: map all
    end do
  end do
  if (any(v /= 2)) error stop 1
  print '(a)', 'ok'
end program
