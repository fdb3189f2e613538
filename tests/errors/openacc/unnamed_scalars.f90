! flags: -fopenacc
subroutine unnamed_scalars(a, n, s)
  integer :: n, i
  real :: a(n), s
  !$acc parallel loop ! warning: `s` accumulates in a parallel loop
  do i = 1, n
    s = s + a(i)
  end do
end subroutine

subroutine lent_scalar(a, n, t)
  integer :: n, i
  real :: a(n), t
  external :: change
  !$acc routine(change) seq
  !$acc kernels loop independent ! warning: the iterations of this parallel loop share `t`
  do i = 1, n
    if (a(i) > 0) t = a(i)
    if (a(i) > 0) call change(t)
  end do
end subroutine
