! Whole structures are copied from an array that was only created.
program main
  implicit none
  type :: body
    real(8) :: x
    integer :: tag
  end type
  type(body) :: from(10), to(10)
  integer :: i
  from = body(1, 2)
  !$acc parallel loop create(from) copyout(to)
  do i = 1, 10
    to(i) = from(i) ! BUG: from
  end do
  if (any(to%tag /= 2)) error stop 1
  print '(a)', 'ok'
end program
