! Intrinsic assignment finalises its variable once, before a component's defined assignment does its own work.
module handles
  implicit none
  character(:), allocatable :: events
  type :: handle
    character :: name = '-'
  contains
    procedure :: take
    generic :: assignment(=) => take
    final :: drop
  end type
  type :: token
    character :: name = '-'
  contains
    final :: spend
  end type
  type :: owner
    type(handle) :: first
    type(token) :: second
  end type
contains
  subroutine take(to, from)
    class(handle), intent(inout) :: to
    class(handle), intent(in) :: from
    events = events//'='//from%name
    to%name = from%name
  end subroutine

  subroutine drop(self)
    type(handle), intent(inout) :: self
    events = events//self%name
  end subroutine

  subroutine spend(self)
    type(token), intent(inout) :: self
    events = events//self%name
  end subroutine
end module

program assigned_parts
  use handles
  implicit none
  type(owner) :: old, new
  old%first%name = 'a'
  old%second%name = 'b'
  new%first%name = 'c'
  new%second%name = 'd'
  events = ''
  old = new
  if (events /= 'ab=c' .or. old%first%name /= 'c' .or. old%second%name /= 'd') error stop 1
end program
