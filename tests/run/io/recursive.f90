! A function in an output list may do input/output of its own.
program recursive
  implicit none
  character(20) :: line
  write (line, '(a, "|", a)') trim(digits(12)), trim(digits(345))
  if (line /= '12|345') error stop 1
  print '(a)', trim(digits(6))
contains
  character(10) function digits(value)
    integer, intent(in) :: value
    write (digits, '(i0)') value
  end function
end program
