! A local allocatable is deallocated at the end of its procedure while it is mapped.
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
  end subroutine ! BUG: work
end program
