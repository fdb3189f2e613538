subroutine attributes(a, b, c, d, e)
  implicit none
  integer, pointer, allocatable :: p ! error: has the POINTER attribute, so it cannot have the ALLOCATABLE attribute
  integer :: twice
  real :: twice ! error: already has a type
  integer :: a = 1 ! error: is a dummy argument, so it cannot have an initial value
  integer, intent(in) :: local ! error: is not a dummy argument
  integer, value, intent(out) :: b ! error: its intent can only be IN
  real, contiguous :: c(5) ! error: is CONTIGUOUS
  type(*), allocatable :: d ! error: takes any type
  integer, protected :: guarded ! error: is not declared in a module
  integer, public :: shown ! error: allowed only in a module
  real, external :: f(3) ! error: so it cannot have dimensions
  integer, parameter :: none ! error: needs a value
  intrinsic :: no_such_thing ! error: is not an intrinsic procedure
  real, intent(in), volatile :: e ! error: cannot be VOLATILE
end subroutine

subroutine untyped(lenght) ! error: `lenght` has no type
  implicit none
  integer :: length
  length = heigth ! error: `heigth` has no type
end subroutine

subroutine letters
  implicit real (a-f)
  implicit integer (c) ! error: already has an implicit type
end subroutine

subroutine externals
  implicit none (external)
  call helper ! error: needs the EXTERNAL attribute or an interface
end subroutine
