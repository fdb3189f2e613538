! only Oxfort: gfortran 16 crashes on this file.
! MOLD= passes on the LEN parameters of its dynamic type, and not its value.
program mold
  implicit none
  type base
  end type
  type, extends(base) :: row(n)
    integer, len :: n
    integer :: cells(n)
    integer :: mark = 3
  end type
  class(base), allocatable :: model, one, many(:), plain
  class(*), allocatable :: any_type, number
  class(row(:)), allocatable :: deferred, twin
  type(row(4)) :: fixed

  allocate(row(5) :: model)
  select type (model)
  type is (row(*))
    model%cells = 8
    model%mark = 9
  end select
  allocate(one, mold=model)
  allocate(many(3), mold=model)
  allocate(any_type, mold=model)
  allocate(plain, mold=fixed)
  allocate(number, mold=1 + 2)
  call check(one, 5)
  call check(many(3), 5)
  call check(any_type, 5)
  call check(plain, 4)
  select type (model)
  type is (row(*))
    if (any(model%cells /= 8)) error stop 4
  end select
  allocate(row(6) :: deferred)
  allocate(twin, mold=deferred)
  call check(twin, 6)
contains
  subroutine check(object, n)
    class(*), intent(inout) :: object
    integer, intent(in) :: n
    select type (object)
    type is (row(*))
      if (object%n /= n .or. size(object%cells) /= n) error stop 1
      if (object%mark /= 3) error stop 2
      object%cells = 0
    class default
      error stop 3
    end select
  end subroutine
end program
