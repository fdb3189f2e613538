! only Oxfort: gfortran 16 has no enumeration types.
! An enumeration type has ordered values of its own; an enum type mixes with integers.
module kinds_of_day
  implicit none
  enumeration type :: day
    enumerator :: monday, tuesday, wednesday
  end enumeration type
  enum, bind(c) :: flag
    enumerator :: off = 0, on = 4
  end enum
  interface describe
    module procedure of_day, of_integer
  end interface
contains
  integer function of_day(d)
    type(day), intent(in) :: d
    select case (d)
    case (monday)
      of_day = 10
    case (tuesday:)
      of_day = 20
    end select
  end function

  integer function of_integer(i)
    integer, intent(in) :: i
    of_integer = -i
  end function
end module

program enumerations
  use kinds_of_day
  implicit none
  type(day), parameter :: last = huge(monday), second = next(monday)
  type(day) :: today = monday, week(3)
  type(flag) :: switch
  class(*), allocatable :: thing
  character(3) :: text
  integer :: stat

  if (last /= wednesday .or. second /= day(2) .or. .not. today < second) error stop 1
  week = [today, next(today), last]
  if (any(int(week) /= [1, 2, 3]) .or. any(int(previous(week(2:))) /= [1, 2])) error stop 2
  today = next(week(3), stat)
  if (stat == 0 .or. today /= last) error stop 3
  if (describe(week(1)) /= 10 .or. describe(today) /= 20 .or. describe(1) /= -1) error stop 4
  write (text, '(3i1)') week
  read (text, '(1x, i1)') today
  if (text /= '123' .or. today /= tuesday) error stop 5
  switch = on
  if (switch /= 4 .or. switch == flag(off)) error stop 6
  thing = today
  select type (thing)
  type is (day)
    if (thing /= tuesday) error stop 7
  class default
    error stop 8
  end select
end program
