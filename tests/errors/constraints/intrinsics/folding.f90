program folding
  print *, sqrt(-1.0)  ! error: cannot be negative
  print *, log(0.0)  ! error: must be positive
  print *, exp(100.0)  ! error: does not fit real(4)
  print *, int(300, 1)  ! error: does not fit integer(1)
  print *, mod(1, 0)  ! error: cannot be zero
  print *, char(256)  ! error: is not the code of a character
end program
