! The corrected twin of stale_halo_in_callee.f90.
program main
  implicit none
  real :: u(6, 5), edge(6)
  u = 0
  !$acc data copyin(u)
  !$acc kernels
  u = u + 1
  !$acc end kernels
  !$acc update self(u(:, 5))
  call pack_edge(u)
  !$acc end data
  if (any(edge /= 1)) error stop 1
  print '(a)', 'ok'
contains
  subroutine pack_edge(field)
    real, intent(in) :: field(:, :)
    edge = field(:, 5)
  end subroutine
end program
