! flags: -finit-real=-inf -finit-integer=-7 -finit-logical=true -finit-character=42
program presets
  implicit none
  real :: table(4), given(2) = 1
  if (any(table >= -huge(table)) .or. any(given /= 1)) error stop 1
  call locals(3)
contains
  subroutine locals(n)
    integer, intent(in) :: n
    integer :: counts(n)
    complex(8) :: z
    logical :: flag
    character(n) :: words(2)
    if (any(counts /= -7) .or. z%im >= -huge(1d0) .or. .not. flag .or. any(words /= '***')) error stop 2
  end subroutine
end program
