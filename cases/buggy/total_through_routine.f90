! A routine adds to a scalar that no clause names.
module sums
  implicit none
contains
  subroutine add(total, x)
    !$acc routine seq
    integer, intent(inout) :: total
    integer, intent(in) :: x
    total = total + x ! BUG: total
  end subroutine
end module
program main
  use sums
  implicit none
  integer :: s, i
  s = 0
  !$acc parallel loop
  do i = 1, 20
    call add(s, i)
  end do
  if (s /= 210) error stop 1
  print '(a)', 'ok'
end program
