! A serial region sets its own copy of a dummy argument.
program main
  implicit none
  real :: dt
  dt = 1
  call choose_step(dt, [4.0, 8.0])
  if (dt /= 0.125) error stop 1 ! BUG: dt, help: copy(dt)
  print '(a)', 'ok'
contains
  subroutine choose_step(step, speed)
    real, intent(inout) :: step
    real, intent(in) :: speed(2)
    !$acc serial
    step = 1/max(speed(1), speed(2))
    !$acc end serial
  end subroutine
end program
