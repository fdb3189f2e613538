module state
  integer, protected :: guarded
  integer :: shared
contains
  pure subroutine careful()
    shared = 1 ! error: a pure procedure cannot change `shared`
    stop ! error: a pure procedure cannot have a STOP statement
  end subroutine
end module

subroutine definitions(given, any)
  use state
  implicit none
  integer, intent(in) :: given
  class(*), pointer :: any
  integer, parameter :: one = 1
  integer :: a(3), b(2, 2)
  integer, allocatable :: list(:)
  integer, pointer :: p
  real, target :: x
  given = 1 ! error: `given` is INTENT(IN)
  guarded = 1 ! error: `guarded` is PROTECTED
  one = 2 ! error: `one` is a named constant
  a = b ! error: the value must have rank 1, but has rank 2
  a([1, 1]) = 0 ! error: cannot have a repeated subscript
  any = 1 ! error: a polymorphic variable must be allocatable
  where (b > 0) a = 0 ! error: must have rank 2, but has rank 1
  p => a(1) ! error: `a` is neither a TARGET nor a POINTER
  p => x ! error: the target is real(4), but the pointer is integer(4)
  nullify (list) ! error: `list` is not a pointer
  allocate (a(3)) ! error: `a` is neither allocatable nor a data pointer
  allocate (list) ! error: `list` is an array, so it needs bounds
  allocate (any) ! error: `any` needs a type, SOURCE= or MOLD=
  allocate (list(2), source=a) ! error: must have extent 2 in dimension 1, but has 3
  deallocate (p, stat=p) ! error: which the same statement allocates or deallocates
  associate (next => given + 1)
    next = 1 ! error: since its selector cannot
  end associate
  select type (any)
  type is (integer)
  type is (integer(4)) ! error: this guard is the same as an earlier one
  end select
end subroutine
