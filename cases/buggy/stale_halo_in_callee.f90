! The wrong column comes back from the device before a callee packs it.
program main
  implicit none
  real :: u(6, 5), edge(6)
  u = 0
  !$acc data copyin(u)
  !$acc kernels
  u = u + 1
  !$acc end kernels
  !$acc update self(u(:, 1))
  call pack_edge(u)
  !$acc end data
  if (any(edge /= 1)) error stop 1
  print '(a)', 'ok'
contains
  subroutine pack_edge(field)
    real, intent(in) :: field(:, :)
    edge = field(:, 5) ! BUG: field, help: update self(field)
  end subroutine
end program
