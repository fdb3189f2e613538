! Schroedinger's equation on a complex grid, with a norm after each step.
program waves
  implicit none
  integer, parameter :: dp = kind(1d0)
  complex(dp), allocatable :: psi(:, :), old(:, :)
  real(dp), allocatable :: potential(:, :)
  real(dp) :: norm
  integer :: n, i, j, step

  n = 200 + command_argument_count()
  allocate (psi(0:n + 1, 0:n + 1), source=(0.0_dp, 0.0_dp))
  allocate (potential(n, n))
  do concurrent(j=1:n, i=1:n)
    potential(i, j) = 1e-4_dp*((i - 100)**2 + (j - 100)**2)
    psi(i, j) = exp(cmplx(-0.01_dp*((i - 70)**2 + (j - 100)**2), 0.3_dp*j, dp))
  end do
  old = psi
  !$acc data copy(psi) copyin(old, potential)
  do step = 1, 2000
    call leap(old, psi)
    call leap(psi, old)
  end do
  !$acc end data
  print '(a, es24.15)', 'result', norm
contains
  subroutine leap(z, w)
    complex(dp), intent(inout) :: z(0:, 0:)
    complex(dp), intent(in) :: w(0:, 0:)
    complex(dp) :: energy
    real(dp) :: total
    integer :: i, j
    total = 0
    !$acc parallel loop collapse(2) reduction(+:total) default(present)
    !$omp parallel do reduction(+:total) private(energy)
    do j = 1, n
      do i = 1, n
        energy = (4 + potential(i, j))*w(i, j) - w(i - 1, j) - w(i + 1, j) - w(i, j - 1) - w(i, j + 1)
        z(i, j) = z(i, j) - (0.0_dp, 0.1_dp)*energy
        total = total + real(z(i, j)*conjg(z(i, j)))
      end do
    end do
    norm = total
  end subroutine
end program
