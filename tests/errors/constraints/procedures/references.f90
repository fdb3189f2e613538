non_recursive subroutine once(n)
  if (n > 0) call once(n - 1) ! error: is NON_RECURSIVE
end subroutine

subroutine first(a)
  a = b ! error: before the ENTRY statement
  entry second(b)
  b = 1
end subroutine

subroutine passes
  integer, external :: once
  external :: either
  integer, parameter :: k = 2
  save /none/ ! error: there is no COMMON block
  call takes_any(once) ! error: is not declared as it is defined
  call takes_subroutine(either)
  x = either() ! error: is a subroutine
  print *, [(k, k=1, 2)] ! error: cannot be the name of an index
contains
  subroutine takes_subroutine(given)
    interface
      subroutine given
      end subroutine
    end interface
  end subroutine
end subroutine

subroutine open_ended(anything, objects)
  type :: counter
    integer :: n = 0
  end type
  type(*) :: anything(*)
  type(counter) :: objects(*)
  call inspect(anything) ! error: needs an assumed shape or rank
  call reset(objects) ! error: cannot take an array of assumed size or rank
contains
  subroutine inspect(x)
    type(*) :: x(..)
  end subroutine

  subroutine reset(x)
    type(counter), intent(out) :: x(..)
  end subroutine
end subroutine
