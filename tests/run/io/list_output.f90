! The layout of list-directed output, for every type and kind.
program list_output
  implicit none
  real :: zero = 0
  print *, 1_1, -1_2, 1, huge(1_8), -huge(1_16), .true.
  print *, 'adjacent', ' strings', 1, 'then one'
  print *, 1.0, -0.05, 1e20, 0.0, 999999.9, 1e9, tiny(1.0)
  print *, 1d0, 0.1d0, 1d-300, huge(1d0)
  print *, 1.0_10 / 3, 1e30_10
  print *, 1.0_16 / 3, -1e-4000_16
  print *, (1.0, -2.5), (1d0, 1d30)
  print *, 1 / zero, -1 / zero
  print *
  write (*, *, delim='quote') 'say "so"', 'twice'
  write (*, *, decimal='comma', sign='plus') 1.5, (1.0, 2.0), 7
end program
