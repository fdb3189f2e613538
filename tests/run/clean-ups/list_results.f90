! only Oxfort: gfortran finalises some of these results at other times
! The results of the functions in lists, subscripts and conditions are finalised when the statement or construct is over.
module list_results_types
  implicit none
  type :: counted
    integer :: number = 0
  contains
    final :: count_one
  end type
  integer :: finalised = 0, total = 0
contains
  impure elemental subroutine count_one(it)
    type(counted), intent(inout) :: it
    finalised = finalised + 1
    total = total + it%number
  end subroutine

  elemental type(counted) function one(number)
    integer, intent(in) :: number
    one%number = number
  end function

  function several(count)
    integer, intent(in) :: count
    type(counted) :: several(count)
    several%number = 1
  end function

  function held(number)
    integer, intent(in) :: number
    class(counted), allocatable :: held
    allocate (held)
    held%number = number
  end function

  integer function number_of(it)
    class(counted), intent(in) :: it
    number_of = it%number
  end function

  integer function so_far()
    so_far = finalised
  end function
end module

program list_results
  use list_results_types
  implicit none
  character(400) :: line
  integer :: i, status, numbers(4)

  write (line, '(*(i2))') one(7), several(2), number_of(held(5)), so_far()
  if (line /= ' 7 1 1 5 0' .or. finalised /= 4 .or. total /= 14) error stop 1

  finalised = 0; total = 0
  write (line, '(*(i3))') (one(i), i=1, 100), so_far()
  if (line(298:) /= '100  0' .or. finalised /= 100 .or. total /= 5050) error stop 2

  finalised = 0
  write (line, '(i2, f4.1)', iostat=status, err=10) one(1), one(2)
  error stop 3
10 if (finalised /= 2) error stop 4

  finalised = 0
  numbers = [(number_of(one(i)), i=1, 3), so_far()]
  if (any(numbers /= [1, 2, 3, 0]) .or. finalised /= 3) error stop 5

  finalised = 0
  numbers(number_of(one(1))) = numbers(number_of(held(2))) + so_far()
  if (numbers(1) /= 2 .or. finalised /= 2) error stop 6

  finalised = 0
  if (number_of(one(1)) == 1) then
    numbers(1) = number_of(one(2))
    if (finalised /= 1) error stop 7
  end if
  if (finalised /= 2) error stop 8

  finalised = 0
  call look(one([1, 2, 3]))
  if (finalised /= 3) error stop 9
contains
  subroutine look(results)
    type(counted), intent(in) :: results(:)
    if (finalised /= 0 .or. results(3)%number /= 3) error stop 10
  end subroutine
end program
