! flags: -fopenacc
! The host is the one device, and it shares the program's memory.
program devices
  use openacc
  implicit none
  character(20) :: vendor
  logical :: on_host

  call acc_init(acc_device_default)
  if (acc_get_device_type() /= acc_device_multicore) error stop 8
  call acc_set_device_num(0, acc_device_host)
  if (acc_get_device_type() /= acc_device_host) error stop 1
  if (acc_get_num_devices(acc_device_host) /= 1 .or. acc_get_num_devices(acc_device_not_host) /= 0) error stop 2
  call acc_set_device_num(3, acc_device_host)
  if (acc_get_device_num(acc_device_host) /= 0) error stop 3
  if (acc_get_property(0, acc_device_host, acc_property_shared_memory_support) /= 1) error stop 4
  if (acc_get_property(0, acc_device_current, acc_property_memory) <= 0) error stop 5
  call acc_get_property_string(0, acc_device_host, acc_property_vendor, vendor)
  if (vendor /= 'Oxfort') error stop 6
  !$acc serial copyout(on_host)
  on_host = acc_on_device(acc_device_host) .and. .not. acc_on_device(acc_device_not_host)
  !$acc end serial
  if (.not. on_host) error stop 7
  call acc_shutdown(acc_device_host)
end program
