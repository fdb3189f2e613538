! Logical arrays, masks and location intrinsics: a cellular automaton with statistics.
program automaton
  implicit none
  logical, allocatable :: alive(:, :)
  integer, allocatable :: around(:, :), age(:, :)
  integer(8) :: total
  integer :: n, i, j, step

  n = 192 + command_argument_count()
  alive = reshape([((mod(i*i + 3*j*j + i*j, 7) < 3, i=1, n), j=1, n)], [n, n])
  allocate (age(n, n), source=0)
  total = 0
  do step = 1, 1000
    around = merge(1, 0, alive)
    around = around + eoshift(around, 1, dim=1) + eoshift(around, -1, dim=1)
    around = around + eoshift(around, 1, dim=2) + eoshift(around, -1, dim=2)
    alive = around == 3 .or. (alive .and. around == 4)
    where (alive)
      age = age + 1
    elsewhere
      age = age/2
    end where
    total = total + count(alive) + sum(maxloc(age)) + maxval(count(alive, dim=2)) + count(any(age > 50, dim=1))
  end do
  print '(a, i16)', 'result', total
end program
