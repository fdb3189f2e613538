! Extension, bindings, SELECT TYPE, procedure pointers and recursive components.
module shapes
  implicit none
  type, abstract :: shape
    procedure(measure), pointer :: chosen => null()
  contains
    procedure(measure), deferred :: area
    procedure :: is_larger
    generic :: operator(>) => is_larger
  end type
  abstract interface
    integer function measure(self)
      import
      class(shape), intent(in) :: self
    end function
  end interface
  type, extends(shape) :: square
    integer :: side = 2
  contains
    procedure :: area => square_area
  end type
  type, extends(square) :: cube
  contains
    procedure :: area => cube_area
  end type
  type :: chain
    class(*), allocatable :: value
    type(chain), allocatable :: rest
  end type
contains
  logical function is_larger(self, other)
    class(shape), intent(in) :: self, other
    is_larger = self%area() > other%area()
  end function

  integer function square_area(self)
    class(square), intent(in) :: self
    square_area = self%side**2
  end function

  integer function cube_area(self)
    class(cube), intent(in) :: self
    cube_area = 6*self%square%area()
  end function

  integer function half(self)
    class(shape), intent(in) :: self
    half = self%area()/2
  end function

  subroutine push(list, value)
    type(chain), allocatable, intent(inout) :: list
    class(*), intent(in) :: value
    type(chain), allocatable :: head
    allocate (head)
    allocate (head%value, source=value)
    call move_alloc(list, head%rest)
    call move_alloc(head, list)
  end subroutine

  recursive function summary(list) result(text)
    type(chain), intent(in) :: list
    character(:), allocatable :: text
    select type (value => list%value)
    type is (character(*))
      text = value
    type is (integer)
      text = repeat('i', value)
    class is (square)
      text = merge('C', 'S', same_type_as(value, cube()))
    end select
    if (allocated(list%rest)) text = text//summary(list%rest)
  end function

  subroutine replace(plain)
    type(square), allocatable, intent(out) :: plain
    plain = square(side=7)
  end subroutine
end module

program polymorphism
  use shapes
  implicit none
  class(shape), allocatable :: figure
  class(square), allocatable :: tile
  type(chain), allocatable :: list, copy

  figure = cube(side=1)
  figure%chosen => half
  if (figure%area() /= 6 .or. figure%chosen() /= 3 .or. .not. figure > square()) error stop 1
  call push(list, figure)
  figure = square(side=3)
  if (figure%area() /= 9 .or. extends_type_of(figure, cube())) error stop 2
  call push(list, figure)
  call push(list, 2)
  call push(list, 'ab')
  copy = list ! only Oxfort: gfortran 16 shares the values instead of copying them (10.2.1.3)
  list%rest%value = 'x'
  if (summary(list) /= 'abxSC') error stop 3
  if (summary(copy) /= 'abiiSC') error stop 5 ! only Oxfort: it needs the copy

  call replace(tile) ! only Oxfort: an extension, after which gfortran has no dynamic type
  if (tile%area() /= 49) error stop 4 ! only Oxfort: it needs the line above
  deallocate (figure, list)
  if (allocated(copy)) deallocate (copy)
  if (allocated(tile)) deallocate (tile)
end program
