! flags: -fopenacc
subroutine unnamed_scalars(a, n, s)
  integer :: n, i
  real :: a(n), s
  !$acc parallel loop ! warning: `s` accumulates in a parallel loop
  do i = 1, n
    s = s + a(i)
  end do
end subroutine
