program limits
  integer, parameter :: many(*) = [((i, i = 1, 4096), j = 1, 4096)] ! error: can make at most 4194304 values
  character(2**30), parameter :: long = 'a' ! error: can have at most 268435456 characters
end program
