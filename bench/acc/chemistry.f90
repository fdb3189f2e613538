! A stiff reaction in every cell: routines with array arguments, sub-steps, and Newton's method with EXIT.
module reactions
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  pure subroutine rates(t, k)
    !$acc routine seq
    real(dp), intent(in) :: t
    real(dp), intent(out) :: k(3)
    k(1) = 40*exp(-900/t)
    k(2) = 0.3_dp*(t/300)**1.5_dp
    k(3) = 0.1_dp*(1 + tanh((t - 280)/20))
  end subroutine

  pure subroutine react(t, y, dt)
    !$acc routine seq
    real(dp), intent(in) :: t, dt
    real(dp), intent(inout) :: y(2)
    real(dp) :: k(3), guess, change
    integer :: part, round
    call rates(t, k)
    do part = 1, 10
      guess = y(1)
      do round = 1, 20
        change = (guess - y(1) + dt*(k(1)*guess**2 - k(2)*y(2)))/(1 + 2*dt*k(1)*guess)
        guess = guess - change
        if (abs(change) < 1e-12_dp) exit
      end do
      y(2) = (y(2) + y(1) - guess + dt*k(3))/(1 + dt*k(3))
      y(1) = guess
    end do
  end subroutine
end module

program chemistry
  use reactions
  implicit none
  real(dp), allocatable :: t(:), amount(:, :)
  real(dp) :: y(2)
  integer :: n, i, step

  n = 50000 + command_argument_count()
  t = [(275 + 30*sin(0.01_dp*i), i=1, n)]
  allocate (amount(n, 2), source=1.0_dp)
  !$acc data copyin(t) copy(amount)
  do step = 1, 40
    !$acc parallel loop gang vector private(y)
    !$omp parallel do private(y)
    do i = 1, n
      y = amount(i, :)
      call react(t(i), y, 0.01_dp)
      amount(i, :) = y
    end do
  end do
  !$acc end data
  print '(a, es24.15)', 'result', sum(amount)
end program
