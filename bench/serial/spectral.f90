! A recursive Fourier transform on strided sections of complex arrays.
module fourier
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: pi = acos(-1.0_dp)
contains
  pure recursive function transform(x, roots) result(y)
    complex(dp), intent(in) :: x(:), roots(:)
    complex(dp) :: y(size(x)), odd(size(x)/2)
    integer :: half
    half = size(x)/2
    if (half == 1) then
      y = [x(1) + x(2), x(1) - x(2)]
      return
    end if
    y(:half) = transform(x(1::2), roots(::2))
    odd = roots*transform(x(2::2), roots(::2))
    y(half + 1:) = y(:half) - odd
    y(:half) = y(:half) + odd
  end function
end module

program spectral
  use fourier
  implicit none
  complex(dp), allocatable :: wave(:), roots(:), phase(:)
  integer :: n, k, step

  n = 2**(10 + command_argument_count())
  roots = [(exp(cmplx(0, -2*pi*k/n, dp)), k=0, n/2 - 1)]
  phase = [(exp(cmplx(0, -1e-5_dp*min(k, n - k)**2, dp)), k=0, n - 1)]
  wave = [(exp(-(0.02_dp*(k - n/2))**2), k=1, n)]
  do step = 1, 3000
    wave = conjg(transform(conjg(phase*transform(wave, roots)), roots))/n
  end do
  print '(a, es24.15)', 'result', sum(abs(wave)**4)
end program
