! The corrected twin of result_deleted.f90.
program main
  use openacc
  implicit none
  integer :: a(12), i
  a = 0
  call acc_copyin(a)
  !$acc parallel loop present(a)
  do i = 1, 12
    a(i) = i
  end do
  call acc_copyout(a)
  if (a(12) /= 12) error stop 1
  print '(a)', 'ok'
end program
