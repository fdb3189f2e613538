! A data clause names a temporary, so the iterations share it.
program main
  implicit none
  real :: a(50), t
  integer :: i
  a = [(i, i = 1, 50)]
  !$acc data copy(a) create(t)
  !$acc parallel loop
  do i = 1, 50
    t = 2*a(i) ! BUG: t, help: private(t)
    a(i) = t*t
  end do
  !$acc end data
  if (a(3) /= 36) error stop 1
  print '(a)', 'ok'
end program
