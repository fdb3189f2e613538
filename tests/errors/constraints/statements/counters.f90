program counters
  implicit none
  integer :: i, j, k, n
  do i = 1, limit()
    call assigns
    call has_its_own
    do j = 1, 2
      n = loops()
    end do
  end do
  do k = 1, 2
    call reads
  end do
  call reads_after
contains
  subroutine assigns
    i = 2 ! error: `i` cannot be changed here, since it counts a loop that calls `assigns`
    j = 2
  end subroutine
  subroutine has_its_own
    integer :: i
    i = 2
  end subroutine
  integer function loops()
    do j = 1, 2 ! error: counts a loop that calls `loops`
    end do
    loops = 0
  end function
  subroutine reads
    read *, k ! error: counts a loop that calls `reads`
  end subroutine
  subroutine reads_after
    read *, k
  end subroutine
  integer function limit()
    i = 0
    limit = 2
  end function
end program
