! only Oxfort: gfortran evaluates the mask of ELSEWHERE for every element
! WHERE calls an impure elemental function only for the elements that its mask selects.
program masked_impure
  implicit none
  type :: box
    integer, allocatable :: value
  end type
  integer :: a(4) = [0, 2, 0, 4], b(4) = -1, calls = 0
  type(box) :: boxes(4)

  where (a /= 0) b = 1 + abs(inverse(inverse(a)))
  if (calls /= 4 .or. any(b /= [-1, 3, -1, 5])) error stop 1

  calls = 0
  where (a == 0)
    b = 0
  elsewhere (inverse(a) == 4)
    b = 7
  elsewhere
    b = inverse(a)
  end where
  if (calls /= 3 .or. any(b /= [0, 7, 0, 2])) error stop 2

  ! The mask does not reach into the arguments of a function that is not elemental.
  calls = 0
  where (a /= 0) b = cshift(inverse(a + 1), 1)
  if (calls /= 4 .or. any(b /= [0, 8, 0, 8])) error stop 3

  calls = 0
  where (a /= 0) boxes = boxed(a)
  if (calls /= 2 .or. allocated(boxes(1)%value) .or. boxes(4)%value /= 2) error stop 4
contains
  impure elemental integer function inverse(n)
    integer, intent(in) :: n
    if (n == 0) error stop 5
    calls = calls + 1
    inverse = 8 / n
  end function

  impure elemental type(box) function boxed(n)
    integer, intent(in) :: n
    boxed%value = inverse(n)
  end function
end program
