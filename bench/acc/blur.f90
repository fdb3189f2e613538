! Image work with run-time sizes: a convolution with clamped edges, a transposition, and a matrix-vector product.
program blur
  implicit none
  real, allocatable :: image(:, :), smooth(:, :), weight(:, :), profile(:), response(:)
  real :: s
  integer :: n, r, i, j, a, b, pass

  n = 1000 + command_argument_count()
  r = 2 + command_argument_count()
  allocate (image(n, n), smooth(n, n), response(n))
  allocate (weight(-r:r, -r:r), source=1.0/(2*r + 1)**2)
  do concurrent(j=1:n, i=1:n)
    image(i, j) = 1 + mod(i*j, 13)
  end do
  profile = [(1.0/i, i=1, n)]
  !$acc data copyin(image, weight, profile) create(smooth) copyout(response)
  do pass = 1, 30
    !$acc parallel loop collapse(2)
    !$omp parallel do private(s)
    do j = 1, n
      do i = 1, n
        s = 0
        do b = -r, r
          do a = -r, r
            s = s + weight(a, b)*image(min(max(i + a, 1), n), min(max(j + b, 1), n))
          end do
        end do
        smooth(i, j) = s
      end do
    end do
    !$acc parallel loop collapse(2)
    !$omp parallel do
    do j = 1, n
      do i = 1, n
        image(i, j) = smooth(j, i)
      end do
    end do
    !$acc parallel loop
    !$omp parallel do private(s)
    do i = 1, n
      s = 0
      !$acc loop reduction(+:s)
      !$omp simd reduction(+:s)
      do j = 1, n
        s = s + image(i, j)*profile(j)
      end do
      response(i) = s
    end do
  end do
  !$acc end data
  print '(a, es12.3)', 'result', sum(response)
end program
