! flags: -std=f2003
! The names of later and of GNU intrinsics are free for external procedures.
real function gamma(x)
  gamma = x + 100
end function

subroutine sleep(n)
  n = -n
end subroutine

program main
  n = 1
  call sleep(n)
  if (n /= -1) stop 1
  if (gamma(3.0) /= 103) stop 2
  if (command_argument_count() /= 0) stop 3
end program
