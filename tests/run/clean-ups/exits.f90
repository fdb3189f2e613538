! Every way out of a construct or a procedure finalises what it made, once.
module guards
  implicit none
  integer :: made = 0, finished = 0
  type :: guard
    integer, allocatable :: payload(:)
  contains
    final :: finish
  end type
contains
  subroutine arm(self)
    type(guard), intent(inout) :: self
    self%payload = [1, 2, 3]
    made = made + 1
  end subroutine

  subroutine finish(self)
    type(guard), intent(inout) :: self
    if (allocated(self%payload)) finished = finished + 1
  end subroutine

  subroutine expect(count)
    integer, intent(in) :: count
    if (made /= count .or. finished /= count) error stop count
  end subroutine

  subroutine leave(way, *)
    integer, intent(in) :: way
    type(guard) :: outer
    call arm(outer)
    block
      type(guard) :: inner
      call arm(inner)
      if (way == 1) return
      if (way == 2) return 1
    end block
  end subroutine
end module

program exits
  use guards
  implicit none
  character(4) :: text = 'junk'
  integer :: i, number

  rounds: do i = 1, 4
    named: block
      type(guard) :: local
      character(i) :: scratch(i)
      call arm(local)
      scratch = 'x'
      if (i == 1) cycle rounds
      if (i == 2) exit named
      if (i == 4) exit rounds
    end block named
  end do rounds
  call expect(4)

  block
    type(guard) :: local
    call arm(local)
    read (text, *, err=10) number
    error stop 100
  end block
10 call expect(5)

  do i = 1, 3
    call leave(i, *20)
20 end do
  call expect(11)
end program
