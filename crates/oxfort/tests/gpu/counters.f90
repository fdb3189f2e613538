! A second object with device code and data, for `increments.f90`.
module counters
  implicit none
  integer :: tally(4)
  !$acc declare create(tally)
contains
  integer function next(value)
    !$acc routine seq
    integer, value :: value
    next = value + 1
  end function

  subroutine count_up()
    integer :: i
    !$acc parallel loop
    do i = 1, 4
      tally(i) = tally(i) + 1
      if (tally(i) < 0) stop 11
    end do
  end subroutine
end module
