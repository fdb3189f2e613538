! only Oxfort: gfortran 16 frees these selectors twice.
! A selector lasts to the end of its construct, and is finalised once however that is left (7.5.6.3).
module made
  implicit none
  integer :: finished = 0
  type :: guard
    integer, allocatable :: payload(:)
  contains
    final :: finish
  end type
contains
  function armed()
    type(guard), allocatable :: armed
    allocate (armed)
    armed%payload = [1, 2, 3]
  end function

  subroutine finish(self)
    type(guard), intent(inout) :: self
    finished = finished + size(self%payload)/3
  end subroutine
end module

program selectors
  use made
  implicit none
  character(4) :: text = 'junk'
  integer :: i
  do i = 1, 2
    associate (temporary => armed(), joined => text//repeat('!', i))
      if (size(temporary%payload) /= 3 .or. finished /= i - 1) error stop 1
      if (len(joined) == 5) cycle
      go to 10
    end associate
  end do
10 if (finished /= 2) error stop 2

  select case (trim(text)//repeat('s', i))
  case ('junkss')
    go to 20
  end select
  error stop 3
20 end program
