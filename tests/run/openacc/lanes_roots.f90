! flags: -fopenacc -march=native
! SQRT in lanes rounds correctly, even for the roots that are nearest to a midpoint between two numbers.
program lanes_roots
  implicit none
  integer, parameter :: wide = selected_int_kind(38)
  real(8) :: x(20000), root(20000)
  integer(wide) :: modulus, m, midpoint
  integer :: n, k, bits, bit, choice, i

  ! An odd `midpoint` of 54 bits whose square is `k` more than a number of 53 bits, found a bit at a time.
  n = 0
  do k = -8007, 8001, 8
    do bits = 54, 55
      modulus = 2_wide**bits
      m = 1
      do bit = 3, bits - 1
        if (btest(m*m - k, bit)) m = m + 2_wide**(bit - 1)
      end do
      do choice = 0, 3
        midpoint = modulo(m*(-1)**choice + choice/2*(modulus/2), modulus)
        if (midpoint/2_wide**53 /= 1) cycle
        n = n + 1
        x(n) = scale(real(midpoint**2 - k, 8), 2*mod(k, 300))
      end do
    end do
  end do
  x(n + 1:n + 6) = [0d0, 1d-320, huge(1d0), 4d0, 2.25d0, tiny(1d0)]
  n = n + 6

  ! Each number gets to each part of a strip.
  do k = 1, 4
    x(:n) = cshift(x(:n), 8)
    !$acc parallel loop
    do i = 1, n
      root(i) = sqrt(x(i))
    end do
    if (n < 4000 .or. any(root(:n) /= real(sqrt(real(x(:n), 16)), 8))) error stop
  end do
end program
