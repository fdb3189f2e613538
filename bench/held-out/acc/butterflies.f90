! Many short Fourier transforms, a stage at a time.
program butterflies
  implicit none
  integer, parameter :: dp = kind(1d0)
  complex(dp), allocatable :: x(:, :), y(:, :), w(:)
  integer :: n, m, r, l, i
  n = 256 + command_argument_count(); m = 128
  allocate (y(0:n - 1, m), x(0:n - 1, m), w(0:n - 1))
  w = [(exp(cmplx(0, -6.283185307179586_dp*i/n, dp)), i=0, n - 1)]
  x = reshape([(cmplx(sin(0.1_dp*i), 0, dp), i=1, n*m)], [n, m])
  !$acc data copy(x) create(y) copyin(w)
  do r = 1, 800
    l = 1
    do while (l < n)
      call stage(x, y, l); call stage(y, x, 2*l); l = 4*l
    end do
  end do
  !$acc end data
  print '(a, es20.6)', 'result', sum(abs(x))
contains
  subroutine stage(a, b, l)
    complex(dp) :: a(0:n - 1, m), b(0:n - 1, m), t
    integer :: l, j, i, k
    !$acc parallel loop collapse(2) present(a, b, w)
    !$omp parallel do private(k, t)
    do j = 1, m
      do i = 0, n/2 - 1
        k = iand(i, l - 1); t = w(k*(n/(2*l)))*a(i + n/2, j)
        b(2*i - k, j) = (a(i, j) + t)*0.70710678_dp; b(2*i - k + l, j) = (a(i, j) - t)*0.70710678_dp
      end do
    end do
  end subroutine
end program
