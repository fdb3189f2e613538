! Ranks, remapping, reallocation, vector subscripts, masks, and strings of deferred length and of kind 4.
program features
  implicit none
  integer, target :: line(6) = [1, 2, 3, 4, 5, 6]
  integer, pointer, contiguous :: grid(:, :)
  integer, allocatable :: held(:)
  character(:), allocatable :: words(:)
  character(:, kind=4), allocatable :: wide
  integer :: i, calls = 0

  grid(0:1, -1:1) => line
  if (grid(1, 0) /= 4 .or. total(grid) /= 21 .or. total(line(::2)) /= 9 .or. total(7) /= 7) error stop 1
  if (count_of(grid) /= 6 .or. count_of('text') /= 1) error stop 2

  held = grid(:, 1)
  held = [held, held(2:1:-1)]
  held([4, 1]) = held([1, 2]) * 10
  if (any(held /= [60, 6, 6, 50])) error stop 3

  where (held > 50)
    held = 0
  elsewhere (held > 6)
    held = -held
  elsewhere
    held = 1
  end where
  forall (i=2:4) held(i) = held(i - 1)
  if (any(held /= [0, 0, 1, 1])) error stop 4
  held = numbered(held)
  if (any(held /= [1, 2, 4, 5])) error stop 5

  words = ['ab', 'cd']
  words = [words//'!', 'efg']
  if (len(words) /= 3 .or. any(words(:)(2:) /= ['b!', 'd!', 'fg'])) error stop 6
  wide = char(960, 4)//4_'r'
  wide = wide//wide
  if (len(wide) /= 4 .or. index(wide, char(960, 4), back=.true.) /= 3 .or. wide(2:2) /= 4_'r') error stop 7
  if (len(spaced(2)) /= 3 .or. size(spaced(2)) /= 4) error stop 8 ! only Oxfort: gfortran 16 crashes on this reference
  deallocate (held, words, wide)
contains
  integer function total(values)
    integer, intent(in), contiguous :: values(..)
    select rank (values)
    rank (0)
      total = values
    rank (1)
      total = sum(values)
    rank (2)
      total = sum(values)
    end select
  end function

  integer function count_of(things)
    type(*), intent(in) :: things(..)
    count_of = size(things)
  end function

  impure elemental integer function numbered(value)
    integer, intent(in) :: value
    calls = calls + 1
    numbered = value + calls
  end function

  function spaced(n)
    integer, intent(in) :: n
    character(n + 1) :: spaced
    dimension :: spaced(len(spaced) + 1)
    spaced = ''
  end function
end program
