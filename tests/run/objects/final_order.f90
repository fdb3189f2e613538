! An array's elemental final subroutine sees every element before the parent type's sees any.
module layers
  implicit none
  character(:), allocatable :: history
  type :: base
    character :: name = '?'
  contains
    final :: finish_base
  end type
  type, extends(base) :: child
  contains
    final :: finish_child
  end type
contains
  impure elemental subroutine finish_base(x)
    type(base), intent(inout) :: x
    history = history//'b'//x%name
  end subroutine

  impure elemental subroutine finish_child(x)
    type(child), intent(inout) :: x
    history = history//'c'//x%name
  end subroutine
end module

program final_order
  use layers
  implicit none
  type(child), allocatable :: plain(:)
  class(base), allocatable :: dynamic(:), deep(:, :, :, :, :, :, :, :)

  allocate (plain(2))
  allocate (child :: dynamic(2))
  plain%name = ['1', '2']
  dynamic%name = ['3', '4']
  history = ''
  deallocate (plain)
  deallocate (dynamic)
  if (history /= 'c1c2b1b2c3c4b3b4') error stop history

  allocate (child :: deep(2, 1, 1, 1, 1, 1, 1, 2))
  deep%name = reshape(['1', '2', '3', '4'], shape(deep))
  history = ''
  deallocate (deep)
  if (history /= 'c1c2c3c4b1b2b3b4') error stop history
end program
