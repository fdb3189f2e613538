! The corrected twin of lost_result_of_routine.f90.
module sums
  implicit none
contains
  subroutine measure(a, total)
    !$acc routine seq
    integer, intent(in) :: a(10)
    integer, intent(out) :: total
    total = sum(a)
  end subroutine
end module
program main
  use sums
  implicit none
  integer :: a(10), s, pass
  a = 3
  s = 0
  do pass = 1, 2
    !$acc serial copyin(a) copyout(s)
    call measure(a, s)
    !$acc end serial
  end do
  if (s /= 30) error stop 1
  print '(a)', 'ok'
end program
