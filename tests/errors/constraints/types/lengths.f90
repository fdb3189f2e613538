program lengths
  type :: row(n)
    integer, len :: n
    integer :: cells(n)
  end type
  type(row(2)), target :: short, many(3)
  type(row(3)) :: long
  type(row(2)), allocatable :: held
  integer, pointer :: firsts(:)
  short = long ! error: the parameter `n` must be 2, but is 3
  short%cells = long%cells ! error: must have extent 2
  allocate (row(*) :: held) ! error: must be `*` exactly if
  firsts => many%cells(1) ! error: across an array, is not supported
  short = row(2, [1, 2]) ! warning: a list of their own
end program
