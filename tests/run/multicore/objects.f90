! flags: -fopenacc
! only Oxfort: gfortran 16 has no default values for components that LEN parameters size.
! On the cores a region may also allocate, dispatch on types and finalise.
module animals
  implicit none
  integer :: finished = 0
  type :: animal
    integer, allocatable :: steps(:)
  contains
    procedure :: legs
    final :: finish
  end type
  type, extends(animal) :: bird
  contains
    procedure :: legs => two
  end type
  type :: row(n)
    integer, len :: n
    integer :: cells(n) = 1
  end type
contains
  integer function legs(self)
    !$acc routine seq
    class(animal), intent(in) :: self
    legs = 4*size(self%steps)
  end function

  integer function two(self)
    !$acc routine seq
    class(bird), intent(in) :: self
    two = 2*size(self%steps)
  end function

  subroutine finish(self)
    !$acc routine seq
    type(animal), intent(inout) :: self
    !$acc atomic
    finished = finished + size(self%steps)
  end subroutine
end module

program objects
  use animals
  implicit none
  integer :: i, total
  total = 0
  !$acc parallel loop gang num_gangs(4) reduction(+:total)
  do i = 1, 8
    block
      class(animal), allocatable :: pet
      character(:), allocatable :: name
      type(row(i)) :: sized
      if (i > 4) allocate (bird :: pet)
      if (i <= 4) allocate (pet)
      pet%steps = sized%cells
      name = 'cat'
      select type (pet)
      type is (bird)
        name = name//'bird'
      end select
      total = total + pet%legs() + len(name)
    end block
  end do
  if (total /= 40 + 52 + 40 .or. finished /= 36) error stop 1
end program
