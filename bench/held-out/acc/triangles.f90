! Averages over the edges of triangles, in blocks that are queued one by one.
program triangles
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), allocatable, target :: e(:, :, :), c(:, :, :), g(:, :, :)
  integer, allocatable, target :: ix(:, :, :), bl(:, :, :)
  integer :: np, nl, nb, jb, jc, m, s
  np = 64 + command_argument_count(); nl = 40; nb = 30
  allocate (e(np, nl, nb), c(np, nl, nb), g(np, 3, nb), ix(np, nb, 3), bl(np, nb, 3))
  do concurrent(m=1:3, jb=1:nb, jc=1:np)
    ix(jc, jb, m) = 1 + mod(jc*(2*m - 1) + 3*m, np); bl(jc, jb, m) = 1 + mod(jb + jc*m/100, nb)
    g(jc, m, jb) = 0.33_dp + 0.003_dp*sin(1.0_dp*jc)
    e(jc, :, jb) = cos(0.1_dp*jc*jb)
  end do
  !$acc data copy(e) create(c) copyin(g, ix, bl)
  do s = 1, 1000
    call div(e, c); call div(c, e)
  end do
  !$acc end data
  print '(a, es20.8)', 'result', sum(e**2)
contains
  subroutine div(v, d)
    real(dp), intent(in) :: v(:, :, :)
    real(dp), intent(inout) :: d(:, :, :)
    integer, pointer :: iidx(:, :, :), iblk(:, :, :)
    integer :: jb, jk, jc
    iidx => ix; iblk => bl
    !$omp parallel do
    do jb = 1, nb
      !$acc parallel default(present) async(1)
      !$acc loop gang vector collapse(2)
      do jk = 1, nl
        do jc = 1, np
          d(jc, jk, jb) = v(iidx(jc, jb, 1), jk, iblk(jc, jb, 1))*g(jc, 1, jb) &
                          + v(iidx(jc, jb, 2), jk, iblk(jc, jb, 2))*g(jc, 2, jb) &
                          + v(iidx(jc, jb, 3), jk, iblk(jc, jb, 3))*g(jc, 3, jb)
        end do
      end do
      !$acc end parallel
    end do
    !$acc wait(1)
  end subroutine
end program
