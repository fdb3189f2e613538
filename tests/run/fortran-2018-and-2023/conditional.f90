! only Oxfort: gfortran 16 has no `.nil.`.
! A conditional argument passes the chosen variable itself, or nothing.
program conditional
  implicit none
  integer :: a, b, i
  character(:), allocatable :: word

  a = 0
  b = 0
  do i = 1, 3
    call bump((i == 1 ? a : i == 2 ? b : .nil.), (i > 1 ? 10 : .nil.))
  end do
  if (a /= 1 .or. b /= 10) error stop 1
  if (given((a > b ? a : .nil.)) .or. .not. given((a < b ? a : .nil.))) error stop 2
  word = (a == 1 ? 'one' : 'several')
  if (len(word) /= 3 .or. (b == 0 ? a/b : 5) /= 5) error stop 3
contains
  subroutine bump(x, by)
    integer, intent(inout), optional :: x
    integer, intent(in), optional :: by
    if (present(x)) x = x + (present(by) ? by : 1)
  end subroutine

  logical function given(x)
    integer, intent(in), optional :: x
    given = present(x)
  end function
end program
