! flags: -fopenacc
module state
  real :: a(9), b(9), c(9), elsewhere
  !$acc declare copyout(a)  ! error: cannot have `copyout` in a module
  !$acc declare create(b, c)
  !$acc declare create(b)  ! warning: already in a `declare` directive
  !$acc declare copyin(c)  ! error: already in a `declare` directive
end module

subroutine local(unsized, other)
  use state
  real :: unsized(*), other(*), x, y
  type cell
    real :: value
  end type
  type(cell) :: one
  common /block/ member
  !$acc declare create(one%value)  ! error: a component cannot be in `declare`
  !$acc declare present(/block/)  ! error: a COMMON block cannot be in `present`
  !$acc declare  ! error: `declare` needs
  !$acc declare present(other)
  !$acc declare copy(unsized)  ! error: the size of `unsized` is unknown
  !$acc declare create(elsewhere)  ! error: not declared in the scope
  !$acc declare link(x)  ! error: must be in a module or in COMMON
  !$acc declare create(zero: y)  ! error: the `zero` modifier cannot be on `declare`
end subroutine
