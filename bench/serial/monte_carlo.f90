! Drawing random numbers, alone and by the array, and counting them into bins. Only the total is repeatable.
program monte_carlo
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp) :: x(1000), y(1000), step, position
  integer :: bins(0:9), batch, inside, walker, i

  bins = 0; inside = 0
  do batch = 1, 20000 + command_argument_count()
    call random_number(x)
    call random_number(y)
    inside = inside + count(x**2 + y**2 < 1)
  end do
  do walker = 1, 200000
    position = 0
    do i = 1, 50
      call random_number(step)
      position = position + step
    end do
    i = int(modulo(position, 10.0_dp))
    bins(i) = bins(i) + 1
  end do
  print '(a, 2i12)', 'result', nint(40*real(inside, dp)/20000000), sum(bins)
end program
