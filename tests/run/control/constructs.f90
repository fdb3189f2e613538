! EXIT from any construct, and the order in which cases and guards are tried.
program constructs
  implicit none
  type :: base
  end type
  type, extends(base) :: child
  end type
  type, extends(child) :: grandchild
  end type
  integer :: i, j, n, a(0:3)
  integer(1) :: small

  n = 0
  rows: do i = 1, 4
    test: if (i > 1) then
      do j = 1, 4
        if (j == 2) cycle
        if (i == 2) cycle rows
        if (j == 3) exit test
        if (i == 4) exit rows
        n = n + 10
      end do
      error stop 1
    end if test
    n = n + 1
  end do rows
  if (n /= 12 .or. i /= 4) error stop 2

  small = 100
  select case (small)
  case (5:4, :-1)
    error stop 3
  case (100:)
  case default
    error stop 4
  end select

  if (depth(base()) /= 0 .or. depth(child()) /= 3 .or. depth(grandchild()) /= 2 .or. depth(1) /= -1) error stop 5

  a = 0
  associate (whole => a, odd => a(1::2), total => sum(a) + 1)
    odd = total
    whole(0) = total + 1
  end associate
  if (any(a /= [2, 1, 0, 1])) error stop 6

  i = 7
  forall (i = 0:3, a(i) > 0) a(3 - i) = a(i)
  do concurrent (i = 0:3)
    a(i) = a(i) + i
  end do
  if (any(a /= [1, 2, 3, 5]) .or. i /= 7) error stop 7
contains
  integer function depth(x)
    class(*), intent(in) :: x
    select type (x)
    class default
      depth = -1
    class is (base)
      depth = 0
    class is (child)
      depth = 2
    type is (child)
      depth = 3
    end select
  end function
end program
