! Storage that two names may reach, in loops that the optimiser would like to reorder.
module cases
  implicit none
  type :: node
    integer :: value
    type(node), pointer :: next => null()
  end type
contains
  subroutine running_sum(to, from)
    real, target :: to(:), from(:)
    integer :: i
    do i = 1, size(to)
      to(i) = from(i) + 1
    end do
  end subroutine

  subroutine add(to, from, n)
    integer :: n, i
    real :: to(n), from(n)
    do i = 1, n
      to(i) = to(i) + from(i)
    end do
  end subroutine

  !> `link` is also `head%next`.
  logical function is_cut(head, link)
    type(node), pointer :: head, link
    is_cut = associated(head%next)
    nullify (link)
    is_cut = is_cut .and. .not. associated(head%next)
  end function
end module

program loops
  use cases
  implicit none
  integer, parameter :: n = 64
  real, target :: a(n)
  real, pointer :: p(:)
  real :: first(n), second(n), x(4), y(4)
  real, allocatable :: old(:), new(:), spare(:)
  type(node), pointer :: head
  type(node), target :: tail
  integer :: i, step
  equivalence (first(2), second(1))

  a = 0
  p => a(2:)
  do i = 1, n - 1
    p(i) = a(i) + 1
  end do
  if (a(n) /= n - 1) error stop 1

  a = 0
  call running_sum(a(2:), a(:n - 1))
  if (a(n) /= n - 1) error stop 2

  first = 0
  do i = 1, n - 1
    second(i) = first(i) + 1
  end do
  if (first(n) /= n - 1) error stop 3

  ! What holds for one call's dummies does not hold for the next's.
  x = 1; y = 1
  do step = 1, 3
    call add(x, y, 4)
    call add(y, x, 4)
  end do
  if (any(x /= 13) .or. any(y /= 21)) error stop 4

  allocate (old(1), new(1), source=0.0)
  do step = 1, 10
    new(1) = old(1) + 1
    call move_alloc(old, spare)
    call move_alloc(new, old)
    call move_alloc(spare, new)
  end do
  if (old(1) /= 10 .or. new(1) /= 9) error stop 5

  allocate (head)
  head%next => tail
  if (.not. is_cut(head, head%next)) error stop 6
  deallocate (head)
end program
