! Strings, and objects with allocatable parts.
include 'timing.inc'
module things
  implicit none
  type :: shape_
    real(8) :: side = 1
  contains
    procedure :: area
  end type
  type, extends(shape_) :: solid
    real(8), allocatable :: faces(:)
    character(:), allocatable :: label
  end type
  type :: link
    integer :: value
    type(link), pointer :: next => null()
  end type
  character(:), allocatable :: text, other, grown
  character(80) :: line, copy
  character(8) :: keys(50), key
  class(shape_), allocatable :: one, two
  class(*), allocatable :: anything
  type(solid) :: cube, twin
  type(solid), allocatable :: cubes(:)
  type(link), pointer :: head
  real(8) :: s
  integer :: found
  logical :: truth
contains
  real(8) function area(self)
    class(shape_), intent(in) :: self
    area = self%side**2
  end function

  function quoted(word)
    character(*), intent(in) :: word
    character(:), allocatable :: quoted
    quoted = '"'//word//'"'
  end function
end module

program strings
  use things
  use timing
  implicit none
  integer :: size_, n, i

  do size_ = 1, 2
    n = merge(1, 400, size_ == 1)
    suffix = trim(merge('.small', '.large', size_ == 1))
    text = repeat('  the quick fox', n)//' jumps.'//repeat(' ', 4*n); other = text
    do while (again('len_trim')); found = len_trim(text); end do
    do while (again('trim')); grown = trim(text); end do
    do while (again('adjustl')); other = adjustl(text); end do
    do while (again('adjustr')); other = adjustr(text); end do
    do while (again('index')); found = index(text, 'jumps'); end do
    do while (again('index_letter')); found = index(text, '.'); end do
    do while (again('index_back')); found = index(text, 'the slow', back=.true.); end do
    do while (again('scan')); found = scan(text, '.,;'); end do
    do while (again('verify')); found = verify(text, 'abcdefghijklmnopqrstuvwxyz '); end do
    do while (again('compare')); truth = text == other; end do
    do while (again('concatenate')); grown = text//', '//other; end do
    do while (again('repeat')); grown = repeat('-', 10*n); end do
    do while (again('string_result')); grown = quoted(text); end do
    do while (again('grow')); grown = ''; do i = 1, 5*n; grown = grown//'word '; end do; end do
    do while (again('letters'))
      do i = 1, len(text); if (text(i:i) == 'q') other(i:i) = achar(iachar(text(i:i)) - 32); end do
    end do
    cube%faces = [(i, i=1, 6*n)]; cube%label = text; one = cube
    do while (again('deep_copy')); twin = cube; end do
    do while (again('polymorphic_copy')); two = one; end do
    do while (again('source')); deallocate (two); allocate (two, source=one); end do
    do while (again('append_object')); cubes = [cube]; do i = 1, 4; cubes = [cubes, cube]; end do; end do
  end do
  suffix = ''
  line = 'a short line'; keys = [('key'//achar(48 + i), i=1, 50)]; key = keys(50)
  do while (again('assign_padded')); copy = text(:20); end do
  do while (again('append_trimmed')); copy = line; copy = trim(copy)//' and more'; end do
  do while (again('is_blank')); truth = line == ' '; end do
  do while (again('compare_literal')); truth = trim(line) == 'a short line'; end do
  do while (again('search_keys')); do found = 1, 50; if (keys(found) == key) exit; end do; end do
  do while (again('order_keys')); found = count(keys < key); end do
  do while (again('select_string'))
    select case (key); case ('alpha', 'beta'); found = 1; case ('key1'); found = 2; end select
  end do
  do while (again('dispatch')); s = one%area(); end do
  do while (again('select_type')); select type (one); class is (solid); found = 1; class default; found = 2; end select; end do
  do while (again('unlimited')); anything = found; end do
  do while (again('move_alloc')); call move_alloc(one, two); call move_alloc(two, one); end do
  do while (again('node')); allocate (head); deallocate (head); end do
  do while (again('random_scalar')); call random_number(s); end do
end program
