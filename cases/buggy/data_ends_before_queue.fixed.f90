! The corrected twin of data_ends_before_queue.f90.
program main
  implicit none
  real :: a(16)
  integer :: i
  a = 0
  !$acc enter data copyin(a)
  !$acc parallel loop async(1) present(a)
  do i = 1, 16
    a(i) = i
  end do
  !$acc wait(1)
  !$acc exit data copyout(a)
  if (a(16) /= 16) error stop 1
  print '(a)', 'ok'
end program
