! Splitting lines into words and counting them in a hash table: the string intrinsics.
module counting
  implicit none
  type :: entry
    character(:), allocatable :: word
    integer :: count = 0
  end type
  type(entry) :: table(0:16383)
contains
  pure function lower(text)
    character(*), intent(in) :: text
    character(len(text)) :: lower
    integer :: i, at
    lower = text
    do i = 1, len(text)
      at = index('ABCDEFGHIJKLMNOPQRSTUVWXYZ', text(i:i))
      if (at > 0) lower(i:i) = achar(96 + at)
    end do
  end function

  subroutine note(word)
    character(*), intent(in) :: word
    integer :: slot, i
    slot = 0
    do i = 1, len(word)
      slot = iand(31*slot + iachar(word(i:i)), ubound(table, 1))
    end do
    do while (allocated(table(slot)%word))
      if (table(slot)%word == word) exit
      slot = iand(slot + 1, ubound(table, 1))
    end do
    table(slot)%word = word
    table(slot)%count = table(slot)%count + 1
  end subroutine
end module

program words
  use counting
  implicit none
  character(3), parameter :: syllables(8) = ['Ka ', 'ro ', 'MIN', 'te ', 'sul', 'A  ', 'bri', 'On ']
  character(200) :: line
  integer(8) :: state
  integer :: row, i, first, last

  state = 1 + command_argument_count()
  do row = 1, 80000
    line = ''
    do i = 1, 24
      state = mod(48271*state, 2147483647_8)
      line = trim(line)//trim(syllables(1 + mod(state, 8_8)))
      if (mod(i, 3) == 0) line = trim(line)//merge(',', ';', state > 2**30)
    end do
    do while (line /= '')
      first = verify(line, ' ,;')
      if (first == 0) exit
      last = scan(line(first:), ' ,;') + first - 2
      call note(lower(line(first:last)))
      line = adjustl(line(last + 1:))
    end do
  end do
  print '(a, 2i12)', 'result', count(table%count > 0), maxval(table%count)
end program
