! Finite-element style work on 3 by 3 matrices, through functions with array results.
module tensors
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: identity(3, 3) = reshape([1, 0, 0, 0, 1, 0, 0, 0, 1], [3, 3])
contains
  pure function cross(a, b) result(c)
    real(dp), intent(in) :: a(:), b(:)
    real(dp) :: c(3)
    c = [a(2)*b(3) - a(3)*b(2), a(3)*b(1) - a(1)*b(3), a(1)*b(2) - a(2)*b(1)]
  end function

  pure function inverse(m) result(r)
    real(dp), intent(in) :: m(:, :)
    real(dp) :: r(size(m, 1), size(m, 2))
    r(1, :) = cross(m(:, 2), m(:, 3))
    r(2, :) = cross(m(:, 3), m(:, 1))
    r(3, :) = cross(m(:, 1), m(:, 2))
    r = r/dot_product(r(1, :), m(:, 1))
  end function

  pure function stress(f) result(s)
    real(dp), intent(in) :: f(3, 3)
    real(dp) :: s(3, 3), strain(3, 3)
    integer :: i
    strain = (matmul(transpose(f), f) - identity)/2
    s = matmul(2*strain + sum([(strain(i, i), i=1, 3)])*identity, transpose(inverse(f)))
  end function
end module

program small_blocks
  use tensors
  implicit none
  real(dp), allocatable :: gradient(:, :, :)
  integer :: n, e, i, step

  n = 2000 + command_argument_count()
  allocate (gradient(3, 3, n))
  do e = 1, n
    gradient(:, :, e) = identity + 0.1_dp*reshape([(sin(real(i*e, dp)), i=1, 9)], [3, 3])
  end do
  do step = 1, 2000
    do e = 1, n
      gradient(:, :, e) = gradient(:, :, e) - 1e-4_dp*stress(gradient(:, :, e))
    end do
  end do
  print '(a, es24.15)', 'result', sum(gradient**2)
end program
