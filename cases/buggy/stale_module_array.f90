! The host changes a module's table, and a later region still has the old one.
module tables
  implicit none
  real, allocatable :: weight(:)
  !$acc declare create(weight)
end module
program main
  use tables
  implicit none
  real :: total
  integer :: i
  allocate (weight(30), source=1.0)
  !$acc update device(weight)
  weight = 2*weight
  total = 0
  !$acc parallel loop reduction(+:total)
  do i = 1, 30
    total = total + weight(i) ! BUG: weight, help: update device(weight)
  end do
  if (total /= 60) error stop 1
  print '(a)', 'ok'
end program
