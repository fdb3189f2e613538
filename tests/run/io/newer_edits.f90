! only Oxfort: gfortran 16 has no EX, AT or LZ editing.
! The edit descriptors of Fortran 2018 and 2023.
program newer_edits
  implicit none
  character(40) :: line
  real(8) :: x
  write (line, '(ex0.0, 1x, ex12.2e2, 1x, ex0.0)') 1.375d0, -15.999, 0.0
  if (line /= '0X1.6P+0  -0X1.00P+04 0X0.P+0') error stop 1
  read (line, *) x
  if (x /= 1.375d0) error stop 2
  write (line, '(at, "|", lzs, f4.1, lzp, f0.1, 1x, es0.2)') 'ab  ', 0.5, 0.5, 1500.0
  if (line /= 'ab|  .50.5 1.50E+3') error stop 3
end program
