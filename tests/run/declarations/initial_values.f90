! only Oxfort: gfortran 16 refuses a component with an initial data target (7.5.4.6).
module initial
  implicit none
  abstract interface
    integer function supplier()
    end function
  end interface
  integer, target :: table(4) = [10, 20, 30, 40], single = 30
  type :: node
    integer :: weight(3) = 2
    character(4) :: name = 'ab'
    type(node), pointer :: next => null()
    integer, pointer :: cell => single
    procedure(supplier), pointer, nopass :: supply => nine
  end type
  type, extends(node) :: leaf
    real :: x = 1.5
  end type
  type(leaf) :: leaves(3)
  integer, pointer :: every_other(:) => table(::2)
  real :: huge_and_cheap(20000000) = 0
  integer(1) :: ones(3000000) = 1
contains
  integer function nine()
    nine = 9
  end function

  integer function counter()
    integer :: calls = 0
    calls = calls + 1
    counter = calls
  end function
end module

program initial_values
  use initial
  implicit none
  type(node) :: given = node(weight=[1, 2, 3], name='longer')
  if (any(leaves(3)%weight /= 2) .or. leaves(2)%name /= 'ab' .or. leaves(3)%x /= 1.5) error stop 1
  if (associated(leaves(1)%next) .or. leaves(2)%cell /= 30 .or. leaves(3)%supply() /= 9) error stop 2
  if (any(every_other /= [10, 30])) error stop 3
  if (huge_and_cheap(19999999) /= 0 .or. ones(3000000) /= 1) error stop 4
  if (any(given%weight /= [1, 2, 3]) .or. given%name /= 'long' .or. given%cell /= 30) error stop 5
  if (counter() /= 1) error stop 6
  if (counter() /= 2) error stop 7
end program
