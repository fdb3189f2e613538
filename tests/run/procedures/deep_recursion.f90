! Recursion that fits gfortran's usual stack, with temporaries in each frame.
program deep_recursion
  implicit none
  if (depth('ab', 30000) /= 30000) error stop 1
contains
  recursive integer function depth(text, n) result(found)
    character(*), intent(in) :: text
    integer, intent(in) :: n
    found = 0
    if (n > 0) found = 1 + depth(text(2:)//text(:1), n - 1)
  end function
end program
