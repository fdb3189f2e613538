! The corrected twin of total_through_routine.f90.
module sums
  implicit none
contains
  subroutine add(total, x)
    !$acc routine seq
    integer, intent(inout) :: total
    integer, intent(in) :: x
    total = total + x
  end subroutine
end module
program main
  use sums
  implicit none
  integer :: s, i
  s = 0
  !$acc parallel loop reduction(+:s)
  do i = 1, 20
    call add(s, i)
  end do
  if (s /= 210) error stop 1
  print '(a)', 'ok'
end program
