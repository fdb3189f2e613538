! A pointer that `kernels` associates keeps its target from one loop nest to the next.
module aimed_pointers_support
  implicit none
contains
  subroutine aim(p, column)
    !$acc routine seq
    integer, pointer :: p(:)
    integer, target :: column(:)
    p => column
  end subroutine
end module

program aimed_pointers
  use aimed_pointers_support
  implicit none
  integer, parameter :: n = 200
  integer, target :: a(n, 3)
  integer, pointer :: p(:)
  integer :: i, j, firsts(3)

  p => a(:, 1)
  !$acc kernels
  do j = 1, 3
    p => a(:, j)
    a(:, j) = j
    firsts(j) = p(1)
  end do
  !$acc end kernels
  if (any(firsts /= [1, 2, 3])) error stop 1

  p => a(:, 1)
  !$acc kernels
  do j = 1, 3
    call aim(p, a(:, j))
    a(:, j) = -j
    firsts(j) = p(1)
  end do
  !$acc end kernels
  if (any(firsts /= [-1, -2, -3])) error stop 2
end program
