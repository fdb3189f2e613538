! INTENT(OUT), VALUE and results release what they held, whatever the rank of the dummy.
program arguments
  implicit none
  type :: bag
    integer, allocatable :: items(:)
  end type
  block
    class(*), allocatable :: anything
    class(bag), allocatable :: one, many(:)
    anything = 3
    allocate (one, source=bag([1, 2]))
    allocate (many(2), source=one)
    call spoil(one)
    if (any(one%items /= [1, 2])) error stop 1
    call clear_any(allocated(anything), anything)
    call clear(one)
    call clear(many)
    if (allocated(anything) .or. allocated(one) .or. allocated(many)) error stop 2
  end block
contains
  subroutine spoil(copy)
    type(bag), value :: copy
    copy%items = [7, 8, 9] ! only Oxfort: gfortran 16 does not copy the components of a VALUE argument (15.5.2.5)
  end subroutine

  subroutine clear_any(had_value, object)
    logical, intent(in) :: had_value
    class(*), allocatable, intent(out) :: object(..)
    if (.not. had_value .or. allocated(object)) error stop 3
  end subroutine

  subroutine clear(object)
    class(bag), allocatable, intent(out) :: object(..)
    if (allocated(object)) error stop 4
  end subroutine
end program
