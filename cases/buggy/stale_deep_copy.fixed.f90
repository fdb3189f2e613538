! The corrected twin of stale_deep_copy.f90.
program main
  implicit none
  type :: state
    real, allocatable :: u(:)
  end type
  type(state) :: now, saved
  now%u = [1, 2]
  !$acc enter data copyin(now, now%u)
  !$acc serial present(now)
  now%u(1) = 3
  !$acc end serial
  !$acc update self(now%u)
  saved = now
  !$acc exit data delete(now%u, now)
  if (saved%u(1) /= 3) error stop 1
  print '(a)', 'ok'
end program
