! only Oxfort: gfortran 16 refuses default values for components that parameters size.
module grids
  implicit none
  type :: grid(k, rows, columns)
    integer, kind :: k = 4
    integer, len :: rows, columns = 2
    integer(k) :: cells(0:rows - 1, columns) = 7
    character(rows + 1) :: title = 'grid'
  contains
    procedure :: total
  end type
  type, extends(grid) :: labelled(width)
    integer, len :: width
    character(width) :: labels(rows)
  end type
  type :: pair(n)
    integer, len :: n
    type(grid(4, n, 2 * n)) :: inner
  end type
contains
  integer function total(self)
    class(grid(4, *, *)), intent(in) :: self
    total = sum(self%cells)
  end function

  function transposed(a) result(b)
    type(grid(4, *, *)), intent(in) :: a
    type(grid(4, a%columns, a%rows)) :: b
    b%cells = transpose(a%cells)
  end function

  subroutine reset(a)
    type(grid(4, *, *)), intent(out) :: a
  end subroutine

  integer function rows_of(many)
    type(grid(4, *, *)), intent(in) :: many(:)
    rows_of = many%rows
  end function
end module

program lengths
  use grids
  implicit none
  type(grid(rows=3)) :: a, many(2)
  type(grid(4, 2, 3)) :: b
  type(grid(4, :, :)), allocatable :: c, d
  class(grid(4, :, :)), allocatable :: e
  type(pair(2)) :: p
  integer :: n
  character(12) :: line
  if (a%total() /= 42 .or. a%title /= 'grid' .or. lbound(a%cells, 1) /= 0 .or. len(b%title) /= 3) error stop 1
  a%cells(0, 2) = 1
  b = transposed(a)
  if (b%cells(1, 1) /= 1 .or. any(shape(b%cells) /= [2, 3])) error stop 2
  call reset(a)
  if (a%total() /= 42 .or. rows_of(many) /= 3) error stop 3
  n = 5
  allocate(grid(4, n, 1) :: c)
  if (c%rows /= 5 .or. c%total() /= 35) error stop 4
  c = grid(4, 1, n)(cells=2)
  if (c%columns /= 5 .or. c%total() /= 10 .or. c%title /= 'gr') error stop 5
  allocate(d, mold=c)
  if (d%total() /= 35) error stop 6
  c%title = 'long'
  if (len(c%title) /= 2) error stop 7
  allocate(labelled(4, 2, 2, n) :: e)
  select type (e)
  type is (labelled(4, *, *, *))
    if (len(e%labels) /= 5 .or. size(e%labels) /= 2 .or. e%total() /= 28) error stop 8
  end select
  if (p%inner%columns /= 4 .or. size(p%inner%cells) /= 8) error stop 9
  write(line, '(6i1, a)') b
  if (line /= '717777gri') error stop 11
  block
    type(pair(n)) :: automatic
    if (automatic%inner%total() /= 350) error stop 10
  end block
end program
