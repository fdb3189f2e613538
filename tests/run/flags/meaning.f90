! flags: -freal-4-real-8 -finteger-4-integer-8 -fno-automatic -fconvert=big-endian
program meaning
  implicit none
  real(4) :: x
  complex*8 :: z
  integer(2) :: short
  character(2) :: bytes
  integer :: unit

  if (any([kind(x), kind(z), kind(1.0), kind(1.0_4), kind(unit), kind(1d0)] /= 8) .or. kind(short) /= 2) error stop 1
  if (counter(.true.) /= 0) error stop 2
  if (counter(.false.) /= 1 .or. depth(3) /= 3) error stop 3

  short = 256*iachar('a') + iachar('b')
  open (newunit=unit, status='scratch', access='stream')
  write (unit) short
  read (unit, pos=1) bytes
  if (bytes /= 'ab') error stop 4
contains
  integer function counter(resets)
    logical, intent(in) :: resets
    integer :: calls
    if (resets) calls = -1
    calls = calls + 1
    counter = calls
  end function

  recursive integer function depth(n) result(found)
    integer, intent(in) :: n
    integer :: own
    own = n
    if (n > 0) found = depth(n - 1)
    found = own
  end function
end program
