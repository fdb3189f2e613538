! What a callee and its caller work out from descriptors.
module callees
  implicit none
contains
  !> The caller needs the length, which depends on the callee's local variables.
  function ruler(x)
    real, intent(in) :: x(:)
    logical :: doubled(2*size(x)), shifted(size(doubled):100)
    character(lbound(shifted, 1) + 1) :: ruler
    ruler = repeat('-', 20)
  end function

  subroutine capitalize(words) bind(c)
    character(*) :: words(:)
    if (any(words /= ['bc', 'gh'])) error stop 1
    words = ['BC', 'GH']
  end subroutine

  integer function first_bound(x)
    integer, pointer, intent(in) :: x(..)
    first_bound = lbound(x, 1)
  end function

  integer function passed_on(x)
    integer, allocatable, target :: x(..)
    passed_on = first_bound(x)
  end function
end module

program described_arguments
  use callees
  implicit none
  real :: three(3) = 0
  character(5) :: words(2) = ['abcde', 'fghij']
  integer, allocatable, target :: table(:, :)

  if (len(ruler(three)) /= 7) error stop 2
  call capitalize(words(:)(2:3)) ! only Oxfort: gfortran 16 passes the wrong substrings
  if (any(words /= ['aBCde', 'fGHij'])) error stop 3 ! only Oxfort: it needs the line above
  allocate (table(4:5, 2))
  if (passed_on(table) /= 4) error stop 4
end program
