! only Oxfort: gfortran 16 does not keep the LEN parameters of an array that has no element.
! An array of size zero has LEN parameters, and so has a pointer or allocatable with no data unless they are deferred.
module boxes
  implicit none
  type :: box(n)
    integer, len :: n
    integer :: cells(n)
    character(2*n) :: label
  end type
  type :: crate(m)
    integer, len :: m
    type(box(m + 1)) :: inner
    type(box(2*m)), allocatable :: spare
    character(m), allocatable :: notes(:)
  end type
contains
  pure integer function of_shape(many)
    type(box(*)), intent(in) :: many(:)
    of_shape = many%n
  end function

  integer function of_size(many, count)
    integer, intent(in) :: count
    type(box(*)), intent(in) :: many(count)
    of_size = many%n
  end function

  integer function of_class(many)
    class(box(*)), intent(in) :: many(..)
    of_class = many%n
  end function

  elemental function grown(one)
    type(box(*)), intent(in) :: one
    type(box(one%n + 1)) :: grown
    grown%cells = 0
    grown%label = ''
  end function

  subroutine provide(one, seen)
    type(box(*)), allocatable, intent(out) :: one
    integer, intent(out) :: seen
    seen = one%n
    allocate (box(*) :: one)
  end subroutine

  subroutine exercise(n, none)
    integer, value :: n, none
    type(box(n)) :: empty(none), some(3)
    type(crate(n)) :: crates(none), single
    type(box(n)), allocatable :: later
    type(box(:)), allocatable, target :: held(:)
    type(box(:)), pointer :: view(:)
    class(box(:)), allocatable :: any_kind(:)
    integer :: seen

    n = -1
    if (empty%n /= 4 .or. of_shape(empty) /= 4 .or. of_size(empty, 0) /= 4 .or. of_class(empty) /= 4) error stop 1
    if (of_shape(some(9:none)) /= 4 .or. of_size(some(9:none:2), 0) /= 4) error stop 2
    if (crates%inner%n /= 5 .or. of_shape(crates%inner) /= 5 .or. len(crates%inner%label) /= 10) error stop 3

    allocate (box(7) :: held(none))
    view => held(5:1)
    if (held%n /= 7 .or. view%n /= 7) error stop 4
    held = empty
    if (held%n /= 4) error stop 5
    held = grown(held)
    if (held%n /= 5) error stop 6
    held = [box(none + 9) ::]
    if (held%n /= 9) error stop 7
    held = pack(some, .false.)
    allocate (any_kind, source=held)
    if (held%n /= 4 .or. any_kind%n /= 4 .or. of_class(any_kind) /= 4) error stop 8

    if (later%n /= 4 .or. single%spare%n /= 8) error stop 9
    allocate (later, single%spare, single%notes(2))
    if (size(later%cells) /= 4 .or. size(single%spare%cells) /= 8 .or. len(single%notes) /= 4) error stop 10
    call provide(later, seen)
    if (seen /= 4 .or. len(later%label) /= 8) error stop 11
    single%notes = ['a', 'b', 'c']
    if (len(single%notes) /= 4 .or. size(single%notes) /= 3) error stop 12
  end subroutine
end module

program len_empty
  use boxes
  call exercise(4, 0)
end program
