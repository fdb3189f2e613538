! The corrected twin of unset_private_array.f90.
program main
  implicit none
  real :: a(10), c(2)
  integer :: i
  c = [1, 2]
  !$acc parallel firstprivate(c)
  !$acc loop
  do i = 1, 10
    a(i) = c(1) + c(2)*i
  end do
  !$acc end parallel
  if (a(10) /= 21) error stop 1
  print '(a)', 'ok'
end program
