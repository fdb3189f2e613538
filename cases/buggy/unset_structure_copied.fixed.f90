! The corrected twin of unset_structure_copied.f90.
program main
  implicit none
  type :: body
    real(8) :: x
    integer :: tag
  end type
  type(body) :: from(10), to(10)
  integer :: i
  from = body(1, 2)
  !$acc parallel loop copyin(from) copyout(to)
  do i = 1, 10
    to(i) = from(i)
  end do
  if (any(to%tag /= 2)) error stop 1
  print '(a)', 'ok'
end program
