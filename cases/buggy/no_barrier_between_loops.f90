! A gang reads what another gang sets in an earlier loop of the region.
program main
  implicit none
  real :: a(16), b(16)
  integer :: i
  a = 0
  !$acc parallel
  !$acc loop gang
  do i = 1, 16
    a(i) = i ! BUG: a, help: split the region
  end do
  !$acc loop gang
  do i = 1, 16
    b(i) = a(17 - i)
  end do
  !$acc end parallel
  if (b(1) /= 16) error stop 1
  print '(a)', 'ok'
end program
