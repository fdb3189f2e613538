! A routine sets a scalar that is only the region's own.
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
    !$acc serial copyin(a)
    call measure(a, s)
    !$acc end serial
  end do
  if (s /= 30) error stop 1 ! BUG: s
  print '(a)', 'ok'
end program
