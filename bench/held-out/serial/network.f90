! A small neural network, trained one sample at a time.
module layers
  implicit none
  type layer
    real, allocatable :: w(:, :), b(:), a(:), z(:), e(:)
  end type
contains
  pure function sig(x) result(y)
    real, intent(in) :: x(:)
    real :: y(size(x))
    y = 1/(1 + exp(-x))
  end function
end module
program network
  use layers
  type(layer) :: l(4)
  integer :: dims(4) = [100, 60, 30, 10], k, s, i
  dims(1) = dims(1) + command_argument_count()
  do k = 2, 4
    l(k)%w = reshape([(0.1*sin(1.0*i*k), i=1, dims(k - 1)*dims(k))], [dims(k - 1), dims(k)])
    l(k)%b = [(0.0, i=1, dims(k))]
  end do
  do s = 1, 30000
    l(1)%a = [(mod(i*s, 7)/7.0, i=1, dims(1))]
    do k = 2, 4
      l(k)%z = matmul(transpose(l(k)%w), l(k - 1)%a) + l(k)%b; l(k)%a = sig(l(k)%z)
    end do
    l(4)%e = (l(4)%a - l(1)%a(:10))*l(4)%a*(1 - l(4)%a)
    do k = 3, 2, -1
      l(k)%e = matmul(l(k + 1)%w, l(k + 1)%e)*l(k)%a*(1 - l(k)%a)
    end do
    do k = 2, 4
      l(k)%w = l(k)%w - 0.01*matmul(reshape(l(k - 1)%a, [dims(k - 1), 1]), reshape(l(k)%e, [1, dims(k)]))
      l(k)%b = l(k)%b - 0.01*l(k)%e
    end do
  end do
  print '(a, es12.2)', 'result', sum(l(4)%a)
end program
