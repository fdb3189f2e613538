! Several iterations hand the same element to a routine that sets it.
module cells
  implicit none
contains
  subroutine put(cell, x)
    !$acc routine seq
    integer, intent(out) :: cell
    integer, intent(in) :: x
    cell = x ! BUG: cell
  end subroutine
end module
program main
  use cells
  implicit none
  integer :: a(20), i
  a = 0
  !$acc parallel loop copy(a)
  do i = 1, 20
    call put(a((i + 1)/2), i)
  end do
  if (a(2) /= 2) error stop 1
  print '(a)', 'ok'
end program
