! Gas dynamics in two dimensions with an approximate Riemann solver, whose branches follow the waves.
module fluxes
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  ! A state holds the density, the momenta across and along the face, and the energy.
  pure subroutine face(left, right, flux)
    !$acc routine seq
    real(dp), intent(in) :: left(4), right(4)
    real(dp), intent(out) :: flux(4)
    real(dp) :: ul, ur, pl, pr, slow, fast, fl(4), fr(4)
    ul = left(2)/left(1); ur = right(2)/right(1)
    pl = 0.4_dp*(left(4) - 0.5_dp*(left(2)**2 + left(3)**2)/left(1))
    pr = 0.4_dp*(right(4) - 0.5_dp*(right(2)**2 + right(3)**2)/right(1))
    slow = min(ul - sqrt(1.4_dp*pl/left(1)), ur - sqrt(1.4_dp*pr/right(1)))
    fast = max(ul + sqrt(1.4_dp*pl/left(1)), ur + sqrt(1.4_dp*pr/right(1)))
    fl = ul*left + [0.0_dp, pl, 0.0_dp, pl*ul]
    fr = ur*right + [0.0_dp, pr, 0.0_dp, pr*ur]
    if (slow >= 0) then
      flux = fl
    else if (fast <= 0) then
      flux = fr
    else
      flux = (fast*fl - slow*fr + slow*fast*(right - left))/(fast - slow)
    end if
  end subroutine
end module

program riemann
  use fluxes
  implicit none
  real(dp), allocatable :: q(:, :, :), fx(:, :, :), fy(:, :, :)
  real(dp) :: left(4), right(4), flux(4)
  integer :: n, i, j, m, step

  n = 160 + command_argument_count()
  allocate (q(0:n + 1, 0:n + 1, 4), fx(0:n, 0:n, 4), fy(0:n, 0:n, 4), source=0.0_dp)
  q(:, :, 1) = 1; q(:, :, 4) = 0.25_dp
  q(n/3:n/2, n/3:n/2, 4) = 5
  !$acc data copy(q) create(fx, fy)
  do step = 1, 500
    !$acc parallel loop collapse(2) private(left, right, flux)
    !$omp parallel do private(left, right, flux)
    do j = 0, n
      do i = 0, n
        left = q(i, j, :); right = q(i + 1, j, :)
        call face(left, right, flux)
        fx(i, j, :) = flux
        left = [q(i, j, 1), q(i, j, 3), q(i, j, 2), q(i, j, 4)]
        right = [q(i, j + 1, 1), q(i, j + 1, 3), q(i, j + 1, 2), q(i, j + 1, 4)]
        call face(left, right, flux)
        fy(i, j, :) = [flux(1), flux(3), flux(2), flux(4)]
      end do
    end do
    !$acc parallel loop collapse(3)
    !$omp parallel do collapse(2)
    do m = 1, 4
      do j = 1, n
        do i = 1, n
          q(i, j, m) = q(i, j, m) - 0.1_dp*(fx(i, j, m) - fx(i - 1, j, m) + fy(i, j, m) - fy(i, j - 1, m))
        end do
      end do
    end do
  end do
  !$acc end data
  print '(a, es24.15)', 'result', sum(q**2)
end program
