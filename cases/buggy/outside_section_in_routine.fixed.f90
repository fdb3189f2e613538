! The corrected twin of outside_section_in_routine.f90.
module cells
  implicit none
contains
  integer function twice(x)
    !$acc routine seq
    integer, intent(in) :: x
    twice = 2*x
  end function
end module
program main
  use cells
  implicit none
  integer :: a(21), b(20), i
  a = 1
  !$acc parallel loop copyin(a(2:21)) copyout(b)
  do i = 1, 20
    b(i) = twice(a(i + 1))
  end do
  if (any(b /= 2)) error stop 1
  print '(a)', 'ok'
end program
