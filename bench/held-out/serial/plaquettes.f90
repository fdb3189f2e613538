! A lattice of complex matrices: plaquettes by products of three by three.
program plaquettes
  implicit none
  integer, parameter :: dp = kind(1d0)
  complex(dp), allocatable :: u(:, :, :, :)
  integer, allocatable :: up(:, :)
  complex(dp) :: a(3, 3), b(3, 3)
  real(dp) :: total
  integer :: n, s, m, k, i, r
  n = 4096 + command_argument_count(); allocate (u(3, 3, 4, n), up(4, n)); total = 0
  u = reshape([(cmplx(sin(0.3_dp*i), cos(0.7_dp*i), dp)/2, i=1, size(u))], shape(u))
  do s = 1, n
    up(:, s) = mod(s - 1 + 8**[0, 1, 2, 3], n) + 1
  end do
  do r = 1, 60
    do s = 1, n
      do m = 1, 3
        do k = m + 1, 4
          a = matmul(u(:, :, m, s), u(:, :, k, up(m, s)))
          b = matmul(u(:, :, k, s), u(:, :, m, up(k, s)))
          a = matmul(a, conjg(transpose(b)))
          total = total + sum([(real(a(i, i)), i=1, 3)])
        end do
      end do
    end do
    u = u*0.999_dp
  end do
  print '(a, es20.8)', 'result', total
end program
