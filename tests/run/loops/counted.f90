! How often a DO loop runs, and the value that it leaves in its variable.
module shared_index
  implicit none
  integer :: m
contains
  integer function seen()
    seen = m
  end function
end module

program counted
  use shared_index
  implicit none
  integer :: i, last, total
  integer(1) :: small

  call check(1, 5, 1, 5, 6)
  call check(1, 0, 1, 0, 1)
  call check(5, 1, -1, 5, 0)
  call check(1, 10, 4, 3, 13)
  call check(10, 1, -4, 3, -2)
  call check(1, 5, -1, 0, 1)
  ! The distance between the bounds does not fit their type.
  call check(-2000000000, 1000000001, 1000000000, 4, 2000000000)

  total = 0
  do small = -100, 100, 25
    total = total + 1
  end do
  if (total /= 9 .or. small /= 125) error stop 1

  last = 3; total = 0
  do i = 1, last
    last = 100
    total = total + i
  end do
  if (total /= 6) error stop 2

  do i = 1, 10
    if (i < 4) cycle
    exit
  end do
  if (i /= 4) error stop 3

  total = 0
  do m = 2, 8, 3
    total = total + seen()
  end do
  if (total /= 15 .or. m /= 11) error stop 4
contains
  subroutine check(first, last, step, trips, after)
    integer, intent(in) :: first, last, step, trips, after
    integer :: j, count
    count = 0
    do j = first, last, step
      count = count + 1
    end do
    if (count /= trips .or. j /= after) error stop 5
  end subroutine
end program
