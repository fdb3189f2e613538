! What gfortran lets pass gets a warning.
program tolerated
  integer, parameter :: primes(3) = [2, 3, 5]
  integer :: pair(2)
  integer, allocatable :: list(:)
  character(4) :: word = 'four'
  if (size(primes) > 3) print *, primes(4) ! warning: outside the bounds 1:3
  if (kind(x) == 8) pair = transfer(x, pair) ! warning: must have extent 2 in dimension 1, but has 1
  print *, [word, 'a'] ! warning: this item has length 1
  allocate (list(2.0)) ! warning: of type real is not standard
end program
