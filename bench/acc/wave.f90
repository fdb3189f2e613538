! A wide three-dimensional stencil in single precision, on a grid larger than the caches.
module acoustics
  implicit none
  real, parameter :: c(0:4) = [-8.5416667, 1.6, -0.2, 0.0253968, -0.0017857]
contains
  subroutine advance(n, speed, now, other)
    integer, intent(in) :: n
    real, intent(in) :: speed(n, n, n), now(-3:n + 4, -3:n + 4, -3:n + 4)
    real, intent(inout) :: other(-3:n + 4, -3:n + 4, -3:n + 4)
    real :: curve
    integer :: i, j, k, m
    !$acc parallel loop collapse(3) present(speed, now, other)
    !$omp parallel do collapse(2)
    do k = 1, n
      do j = 1, n
        !$omp simd private(curve)
        do i = 1, n
          curve = c(0)*now(i, j, k)
          do m = 1, 4
            curve = curve + c(m)*(now(i - m, j, k) + now(i + m, j, k) + now(i, j - m, k) + now(i, j + m, k) &
                                  + now(i, j, k - m) + now(i, j, k + m))
          end do
          other(i, j, k) = 2*now(i, j, k) - other(i, j, k) + speed(i, j, k)*curve
        end do
      end do
    end do
  end subroutine
end module

program wave
  use acoustics
  implicit none
  real, allocatable :: speed(:, :, :), a(:, :, :), b(:, :, :)
  integer :: n, i, j, k, step

  n = 180 + command_argument_count()
  allocate (speed(n, n, n), source=0.05)
  allocate (a(-3:n + 4, -3:n + 4, -3:n + 4), source=0.0)
  do concurrent(k=1:n, j=1:n, i=1:n)
    a(i, j, k) = 1 + 1/(1 + 0.01*((i - 60)**2 + (j - 90)**2 + (k - 100)**2))
  end do
  b = a
  !$acc data copyin(speed, b) copy(a)
  do step = 1, 50
    call advance(n, speed, a, b)
    call advance(n, speed, b, a)
  end do
  !$acc end data
  print '(a, es12.3)', 'result', sum(real(a, kind(1d0))**2)
end program
