module procedures
  implicit none
  interface either
    module procedure scalar, shaped
  end interface
contains
  subroutine scalar(n, result)
    integer, intent(in) :: n
    integer, intent(out), optional :: result
  end subroutine

  subroutine shaped(a)
    real :: a(:)
  end subroutine

  subroutine sized(a)
    real :: a(4)
  end subroutine

  subroutine indirect(p, a)
    real, pointer, optional :: p
    real, allocatable, optional :: a
  end subroutine

  subroutine callback(f)
    procedure(shaped) :: f
  end subroutine

  elemental subroutine copy(from, to)
    real, intent(in) :: from
    real, intent(out) :: to
  end subroutine

  pure subroutine careful(n)
    integer, intent(in) :: n
    call scalar(n) ! error: `scalar` is not pure
  end subroutine
end module

program arguments
  use procedures
  real :: x, a(3)
  call scalar() ! error: argument `n` of `scalar` is missing
  call scalar(1, i, 3) ! error: too many arguments
  call scalar(1, reslt=i) ! error: has no argument named `reslt`
  call scalar(1, n=1) ! error: is given twice
  call scalar(x) ! error: must be integer(4), not real(4)
  call scalar(1, 2) ! error: is not a variable
  call shaped(x) ! error: must have rank 1, not 0
  call sized(x) ! error: must be an array, not a scalar
  call sized(a) ! error: has 4 elements, but only 3 are passed
  call indirect(p=x) ! error: must be a pointer
  call indirect(a=x) ! error: must be allocatable
  call callback(sized) ! error: the argument `a` differs in shape
  call copy(a, x) ! error: it must be an array as another one is
  call either(x) ! error: has no specific subroutine for these arguments
  call unknown(n=1) ! error: an argument keyword needs an explicit interface
  x = shaped(a) ! error: `shaped` is a subroutine
end program
