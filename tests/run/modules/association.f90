! only Oxfort: gfortran 16 crashes on this file.
module base
  implicit none
  private
  public :: point, describe, total, clash, operator(+)
  type :: point
    integer :: x = 0
  end type
  interface point
    module procedure from_text
  end interface
  interface describe
    module procedure describe
  end interface
  interface operator(+)
    module procedure add
  end interface
  integer :: total = 0, clash = 1
contains
  type(point) function from_text(text)
    character(*), intent(in) :: text
    from_text%x = len(text)
  end function

  integer function describe(n)
    integer, intent(in) :: n
    describe = n
  end function

  type(point) function add(a, b)
    type(point), intent(in) :: a, b
    add%x = a%x + b%x
  end function
end module

module reals
  implicit none
  integer :: clash = 2
  generic :: describe => of_real
contains
  integer function of_real(x)
    real, intent(in) :: x
    of_real = -int(x)
  end function
end module

module everything
  use base, sum => total
  use reals
end module

program association
  use everything
  use base, only: total, first => clash
  implicit none
  type(point) :: p
  p = point('four') + point(3)
  sum = 5
  if (p%x /= 7 .or. total /= 5 .or. first /= 1) error stop 1
  if (describe(2) /= 2 .or. describe(2.0) /= -2) error stop 2
  call extended
contains
  subroutine extended
    interface describe
      procedure of_logical
    end interface
    if (describe(.true.) /= 100 .or. describe(3) /= 3) error stop 3
  end subroutine

  integer function of_logical(flag)
    logical, intent(in) :: flag
    of_logical = merge(100, 0, flag)
  end function
end program
