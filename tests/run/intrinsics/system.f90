program system_procedures
  implicit none
  integer :: n, status, values(8), seed(8)
  integer(8) :: count, rate
  character(2) :: short
  real :: x(100), y(100)
  real(8) :: seconds

  call system_clock(count, rate)
  call system_clock(count_rate=n)
  call cpu_time(seconds)
  call date_and_time(values=values)
  if (count <= 0 .or. rate /= 10**9 .or. n /= 1000 .or. seconds < 0 .or. values(1) < 2000) error stop 1
  call get_command_argument(0, short, n, status)
  if (command_argument_count() /= 0 .or. n <= 2 .or. status /= -1) error stop 2
  call get_environment_variable('NO_VARIABLE_HAS_THIS_NAME', short, status=status)
  if (status /= 1 .or. short /= '') error stop 3
  call execute_command_line('exit 3', exitstat=n, cmdstat=status)
  if (n /= 3 .or. status /= 0) error stop 4
  call random_seed(get=seed)
  call random_number(x)
  call random_seed(put=seed)
  call random_number(y)
  if (any(x /= y) .or. any(x < 0 .or. x >= 1) .or. abs(sum(x) - 50) > 25) error stop 5
  call random_seed(put=[1, 2, 3, 4, 5, 6, 7, 8])
  call random_number(seconds)
  print '(f18.16)', seconds
  if (access('no such file', 'r') == 0 .or. getpid() <= 0) error stop 6
end program
