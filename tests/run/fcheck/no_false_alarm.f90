! flags: -fcheck=all -ffpe-trap=invalid,zero -finit-real=snan
! What only looks wrong: empty sections outside the bounds, assumed size, and unallocated optional arguments.
program no_false_alarm
  implicit none
  real :: values(3)
  real, allocatable :: missing(:)
  character(2) :: text = 'ab'
  integer :: none
  none = command_argument_count()
  values = [1, 2, 3]
  values(9:none) = values(-4:none - 5)
  if (len(text(7:none)) /= 0 .or. last(values, 3, missing) /= 3) error stop 1
  if (sum(values(1:4:2)) /= 4) error stop 2
contains
  recursive real function last(list, count, extra) result(found)
    real, intent(in) :: list(*)
    integer, intent(in) :: count
    real, intent(in), optional :: extra(:)
    found = list(1)
    if (count > 1) found = last(list(2), count - 1, extra)
  end function
end program
