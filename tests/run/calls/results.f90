! The caller works out the length and the shape of a result, also where they depend on the function's locals.
module sizes
  implicit none
contains
  function doubled(text)
    character(*), intent(in) :: text
    integer :: work(2*len(text))
    character(size(work)) :: doubled
    doubled = text//text
  end function
end module

program results
  use sizes
  implicit none
  procedure(real), pointer :: f
  if (len(doubled('abc')) /= 6 .or. doubled('abc') /= 'abcabc') error stop 1
  f => sqrt
  if (f(4.0) /= 2) error stop 2
end program
