module first
  integer :: shared, counter
  integer, private :: hidden
  public :: hidden ! error: accessibility of `hidden` is already given
  namelist /group/ counter
end module

module second
  integer :: shared
  interface
    module subroutine work(n)
      integer, intent(in) :: n
    end subroutine
  end interface
end module

submodule (second) bodies
contains
  module subroutine work(n) ! error: does not agree with its interface body
    real, intent(in) :: n
  end subroutine
  module procedure rest ! error: has no interface body with the prefix MODULE
  end procedure
end submodule

subroutine clashes
  use first
  use second
  use first, only: countre ! error: has no public entity `countre`
  real :: counter ! error: already comes from module `first`
  shared = 1 ! error: `shared` is ambiguous
end subroutine

subroutine counter
  use first, only: counter ! error: is also the name of this program unit
end subroutine

! What the module might have declared gives no further errors.
subroutine missing
  use not_there ! error: cannot find module `not_there`
  implicit none
  type(from_there) :: x
  real(wp) :: y
  y = unknown(x)
end subroutine

subroutine imports
  type :: t
  end type
  interface
    subroutine a(x)
      type(t) :: x ! error: the derived type `t` is not defined
    end subroutine
    subroutine b
      import :: u ! error: the host has no entity `u`
    end subroutine
  end interface
end subroutine
