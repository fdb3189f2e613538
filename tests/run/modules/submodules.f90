module stack
  implicit none
  private
  public :: push, contents
  integer :: items(8), top = 0
  interface
    module subroutine push(item)
      integer, intent(in) :: item
    end subroutine
    module function contents(n) result(last)
      integer, intent(in) :: n
      integer :: last(n)
    end function
  end interface
end module

submodule (stack) writing
  integer :: offset = 100
contains
  module subroutine push(item)
    integer, intent(in) :: item
    top = top + 1
    items(top) = item
  end subroutine
end submodule

submodule (stack:writing) reading
contains
  module procedure contents
    last = shifted(items(top - n + 1:top))
  contains
    elemental integer function shifted(item)
      integer, intent(in) :: item
      shifted = item + offset + n
    end function
  end procedure
end submodule

program submodules
  use stack
  call push(1)
  call push(2)
  call push(3)
  if (any(contents(2) /= [104, 105])) error stop
end program
