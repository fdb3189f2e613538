! flags: -fopenacc
! Under default(none), only DO variables and the construct's own variables need no clause.
module tables
  real :: declared(9)
  !$acc declare create(declared)
end module

subroutine unlisted(a, b, c, n, scale)
  use tables
  real :: a(9), b(9), c(9)
  !$acc data copy(b)
  !$acc parallel loop default(none) firstprivate(n) private(t) reduction(+:total)
  do i = 1, n
    block
      real :: own
      own = b(i) + declared(i)
      t = own*scale  ! error: `scale` is in no data clause
      total = total + t*scale
      a(i) = t  ! error: `a` is in no data clause
    end block
  end do
  !$acc end data
  !$acc data default(none) copy(a)
  !$acc kernels
  a = c  ! error: `c` is in no data clause
  !$acc end kernels
  !$acc kernels default(present)
  a = c
  !$acc end kernels
  !$acc end data
end subroutine
