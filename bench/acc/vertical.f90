! Implicit vertical diffusion: a tridiagonal solve in each column, with private work arrays.
module mixing
  implicit none
  integer, parameter :: dp = kind(1d0), levels = 48
contains
  subroutine diffuse(t, rate)
    real(dp), intent(inout) :: t(:, :, :)
    real(dp), intent(in) :: rate(:, :, :)
    real(dp) :: upper(levels), right(levels), pivot
    integer :: i, j, k
    !$acc parallel loop gang vector collapse(2) present(t, rate) private(upper, right)
    !$omp parallel do private(upper, right, pivot)
    do j = 1, size(t, 2)
      do i = 1, size(t, 1)
        pivot = 1/(1 + rate(i, j, 1))
        upper(1) = -rate(i, j, 1)*pivot
        right(1) = t(i, j, 1)*pivot
        do k = 2, levels
          pivot = 1/(1 + 2*rate(i, j, k) + rate(i, j, k)*upper(k - 1))
          upper(k) = -rate(i, j, k)*pivot
          right(k) = (t(i, j, k) + rate(i, j, k)*right(k - 1))*pivot
        end do
        t(i, j, levels) = right(levels)
        do k = levels - 1, 1, -1
          t(i, j, k) = right(k) - upper(k)*t(i, j, k + 1)
        end do
      end do
    end do
  end subroutine
end module

program vertical
  use mixing
  implicit none
  real(dp), allocatable :: t(:, :, :), rate(:, :, :)
  integer :: n, i, j, k, step

  n = 100 + command_argument_count()
  allocate (t(n, n, levels), rate(n, n, levels))
  do concurrent(k=1:levels, j=1:n, i=1:n)
    t(i, j, k) = 280 + mod(i + 3*j + k*k, 17)
    rate(i, j, k) = 1e-3_dp*(1 + mod(i*j + k, 5))
  end do
  !$acc data copy(t) copyin(rate)
  do step = 1, 250
    call diffuse(t, rate)
  end do
  !$acc end data
  print '(a, es24.15)', 'result', sum(t)
end program
