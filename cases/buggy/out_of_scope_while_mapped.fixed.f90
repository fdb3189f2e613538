! The corrected twin of out_of_scope_while_mapped.f90.
program main
  implicit none
  call step(8)
  print '(a)', 'ok'
contains
  subroutine step(n)
    integer, intent(in) :: n
    real :: work(n)
    integer :: i
    !$acc enter data create(work)
    !$acc parallel loop present(work)
    do i = 1, n
      work(i) = i
    end do
    !$acc exit data delete(work)
  end subroutine
end program
