! The corrected twin of early_return_while_mapped.f90.
program main
  implicit none
  call solve(1)
  call solve(0)
  print '(a)', 'ok'
contains
  subroutine solve(n)
    integer, intent(in) :: n
    real :: work(16)
    !$acc enter data create(work)
    if (n == 0) then
      !$acc exit data delete(work)
      return
    end if
    !$acc kernels
    work = n
    !$acc end kernels
    !$acc exit data delete(work)
  end subroutine
end program
