! The corrected twin of shared_temporary.f90.
program main
  implicit none
  real :: a(50), t
  integer :: i
  a = [(i, i = 1, 50)]
  !$acc data copy(a) create(t)
  !$acc parallel loop private(t)
  do i = 1, 50
    t = 2*a(i)
    a(i) = t*t
  end do
  !$acc end data
  if (a(3) /= 36) error stop 1
  print '(a)', 'ok'
end program
