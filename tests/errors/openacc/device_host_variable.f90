! flags: -acc=gpu-sim
program device_host_variable
  integer :: table(9), res(9)
  table = 1
  !$acc parallel loop
  do i = 1, 9
    res(i) = entry_of(i)
  end do
contains
  real function entry_of(position)
    !$acc routine seq
    integer :: position
    entry_of = table(position)  ! error: `table` is used in a procedure that runs on the device, but has no copy there
  end function
end program
