subroutine constraints
  use iso_fortran_env
  integer :: local[*] ! error: so it must be saved, allocatable or a dummy argument
  integer, save :: closed[2] ! error: its last upper cobound must be `*`
  type(lock_type) :: door ! error: so it must be a coarray
  integer, save, target :: a[2, *], plain
  integer, allocatable :: b[:]
  integer, pointer :: p
  plain = a[1] ! error: `a` has corank 2, so it cannot have 1 cosubscripts
  plain = plain[1] ! error: `plain` is not a coarray
  p => a[1, 1] ! error: the target of a pointer cannot be coindexed
  allocate (b) ! error: `b` has corank 1
  call inner(plain) ! error: must be a coarray
  critical
    sync all ! error: cannot be in a CRITICAL construct
  end critical
contains
  subroutine inner(x)
    integer :: x[*]
  end subroutine
end subroutine
