! `do while (again(NAME))` runs for a few milliseconds, and prints `feature NAME NANOSECONDS` for one iteration.
module timing
  implicit none
  ! No compiler can see into a call of this, so nothing is moved out of the loop or dropped.
  procedure(nothing), pointer :: opaque => nothing
  character(:), allocatable :: suffix
  integer(8), private :: runs = 0, next_look = 0, start
contains
  subroutine nothing()
  end subroutine

  logical function again(name)
    character(*), intent(in) :: name
    integer(8) :: now, rate
    call opaque()
    again = .true.
    runs = runs + 1
    if (runs < next_look) return
    call system_clock(now, rate)
    if (runs <= 2) start = now
    next_look = runs + runs/2 + 1
    if (now - start < rate/200) return
    print '(a, 1x, f0.1)', 'feature '//name//suffix, 1d9*(now - start)/rate/(runs - 2)
    again = .false.
    runs = 0; next_look = 0
  end function
end module
