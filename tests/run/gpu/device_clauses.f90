! flags: -acc=gpu-sim
! The clauses that mean something only on a device other than the host.
module device_clauses
  implicit none
  integer :: table(3) = 0
  !$acc declare link(table)
contains
  integer function place()
    !$acc routine seq bind(place_on_device)
    place = 1
  end function

  integer function place_on_device()
    !$acc routine seq nohost
    place_on_device = 2
  end function

  subroutine add_table(total)
    !$acc routine seq
    integer :: total
    total = total + sum(table)
    table = 0
  end subroutine

  integer function next_saved()
    integer, save :: saved(1) = 0
    !$acc declare copy(saved)
    next_saved = saved(1)
    !$acc kernels
    saved = saved + 1
    !$acc end kernels
  end function
end module

program main
  use device_clauses
  use openacc
  implicit none
  integer :: total, gangs, round
  !$acc set device_type(host)
  if (acc_get_device_type() /= acc_device_host) error stop 1
  !$acc set device_type(nvidia)
  gangs = 0
  !$acc parallel reduction(+:gangs) num_gangs(2) device_type(nvidia) num_gangs(3) device_type(host) num_gangs(4)
  gangs = gangs + place()
  !$acc end parallel
  if (gangs /= 6 .or. place() /= 1) error stop 2

  total = 0
  do round = 1, 2
    if (acc_is_present(table) .or. next_saved() /= round - 1) error stop 3
    table = round
    !$acc serial copy(table, total)
    call add_table(total)
    !$acc end serial
  end do
  if (total /= 9 .or. any(table /= 0)) error stop 4
end program
