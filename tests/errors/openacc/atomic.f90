! flags: -fopenacc
subroutine forms(x, v, y, a, text)
  integer :: x, v, y, a(9)
  character :: text
  !$acc atomic
  a = a + 1  ! error: must be scalar
  !$acc atomic write
  text = 'a'  ! error: must be numeric or logical
  !$acc atomic read
  v = x + 1  ! error: must read a variable
  !$acc atomic read
  a(x) = x  ! error: cannot be or use the atomic one
  !$acc atomic write
  x = x + 1  ! error: cannot use the variable that is written
  !$acc atomic update
  x = y + 1  ! error: must use the variable that it assigns
  !$acc atomic
  x = x**2  ! error: cannot be an atomic update
  !$acc atomic
  x = x + x*y  ! error: only one operand
  !$acc atomic
  x = x*2 + 1  ! error: must apply one operation
  !$acc atomic capture
  v = y  ! error: neither statement
  x = x + 1
  !$acc end atomic
  !$acc atomic capture
  v = x
  x = x + v  ! error: cannot use the variable that takes
  !$acc end atomic
  !$acc atomic capture
  x = 1  ! error: must use the variable that it assigns
  v = x
  !$acc end atomic
end subroutine
