! flags: -acc=gpu-sim
! A device makes the complex functions from real ones. They must agree with the host's, also on the branch cuts.
program complex_functions
  implicit none
  real(8), parameter :: parts(*) = [-30d0, -2d0, -0.7d0, -1d-9, -0d0, 0d0, 1d-9, 0.3d0, 1.5d0, 400d0]
  integer, parameter :: n = size(parts)**2
  complex(8) :: z(n), expected(16), found(16, n)
  integer :: i, j

  z = [((cmplx(parts(i), parts(j), 8), i=1, size(parts)), j=1, size(parts))]
  !$acc parallel loop
  do i = 1, n
    call evaluate(z(i), found(:, i))
  end do
  do i = 1, n
    call evaluate(z(i), expected)
    do j = 1, size(expected)
      if (found(j, i) == expected(j) .or. abs(found(j, i) - expected(j)) <= 1d-14*abs(expected(j))) cycle
      print *, j, z(i), found(j, i), expected(j)
      error stop 1
    end do
  end do
contains
  subroutine evaluate(x, f)
    !$acc routine seq
    complex(8) :: x, f(16)
    f(1:8) = [sqrt(x), exp(x), sin(x), cos(x), tan(x), sinh(x), cosh(x), tanh(x)]
    f(9:16) = [asin(x), acos(x), atan(x), asinh(x), acosh(x), atanh(x), log(x + 3), x**(1.5d0, 0.5d0)]
  end subroutine
end program
