! Two things that the standard forbids and libraries do: a hash that overflows, and swapping an object with itself.
module habits
  implicit none
  type :: word
    character(:), allocatable :: text
  end type
contains
  integer function hash(bytes)
    integer, intent(in) :: bytes(:)
    integer(8) :: i
    hash = -2128831035
    do i = 1, size(bytes, kind=8)
      hash = ieor(hash*16777619, iand(bytes(i), 255))
    end do
  end function

  elemental subroutine swap(a, b)
    type(word), intent(inout) :: a, b
    type(word) :: held
    held = a
    a = b
    b = held
  end subroutine
end module

program check
  use habits
  implicit none
  type(word) :: words(2)
  integer, volatile :: letter = 97
  if (hash([letter]) /= 84696446 .or. hash([102, 111, 111, 98, letter, 114]) /= 837857890) error stop 1
  words = [word('one'), word('three')]
  call swap(words, words)
  if (words(1)%text /= 'one' .or. words(2)%text /= 'three') error stop 2
end program
