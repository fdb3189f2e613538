! only Oxfort: gfortran refuses the first ALLOCATE, whose error shows only at run time
! A length that is not deferred must be the one that ALLOCATE gives.
program allocated_lengths
  implicit none
  type row(n)
    integer, len :: n
    integer :: cells(n)
  end type
  call try(2)
contains
  subroutine try(n)
    integer, intent(in) :: n
    character(n), allocatable :: word
    type(row(n)), allocatable :: short
    type(row(n + 1)) :: long
    integer :: status(4)
    long%cells = 1
    allocate (character(n + 1) :: word, stat=status(1))
    allocate (word, source=repeat('x', n - 1), stat=status(2))
    allocate (row(n + 1) :: short, stat=status(3))
    allocate (short, source=long, stat=status(4))
    if (any(status == 0) .or. allocated(word) .or. allocated(short)) error stop 1
    allocate (row(n) :: short, stat=status(1))
    if (status(1) /= 0) error stop 2
  end subroutine
end program
