! flags: -fopenacc
! What the run-time library reads for a region is the device's copy.
program library_calls
  implicit none
  real(8) :: a(80, 80), b(80, 80), c(80, 80)
  character(6) :: word, form
  integer :: found(4)
  a = 0; b = 0; word = 'host'; form = '(i9)'
  !$acc data create(a, b, word, form) copyout(c, found)
  !$acc kernels
  a = 1; b = 2
  word = 'abx'; form = '(a3)'
  !$acc end kernels
  !$acc kernels
  c = matmul(a, b)
  found = [index(word, 'x'), scan(word, 'bx'), verify(word, 'a'), len_trim(word)]
  !$acc end kernels
  !$acc serial
  print form, word
  !$acc end serial
  !$acc end data
  if (any(c /= 160)) error stop 1
  if (any(found /= [3, 2, 2, 3])) error stop 2
end program
