! The corrected twin of local_allocatable_left_mapped.f90.
program main
  implicit none
  call solve(5)
  print '(a)', 'ok'
contains
  subroutine solve(n)
    integer, intent(in) :: n
    real, allocatable :: work(:)
    allocate (work(n))
    if (n == 0) return
    !$acc enter data create(work)
    !$acc exit data delete(work)
  end subroutine
end program
