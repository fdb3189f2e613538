! The corrected twin of element_through_routine.f90.
module cells
  implicit none
contains
  subroutine put(cell, x)
    !$acc routine seq
    integer, intent(out) :: cell
    integer, intent(in) :: x
    cell = x
  end subroutine
end module
program main
  use cells
  implicit none
  integer :: a(20), i
  a = 0
  !$acc parallel loop copy(a)
  do i = 1, 20
    call put(a(i), i)
  end do
  if (a(2) /= 2) error stop 1
  print '(a)', 'ok'
end program
