! flags: -acc=host
! The host device runs a region as one gang.
program host
  use openacc
  implicit none
  integer :: gangs
  gangs = 0
  !$acc parallel num_gangs(8) reduction(+:gangs)
  gangs = gangs + 1
  !$acc end parallel
  if (acc_get_device_type() /= acc_device_host .or. gangs /= 1) error stop 1
end program
