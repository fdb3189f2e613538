! A procedure returns while its work array is on the device.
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
  end subroutine ! BUG: work, help: exit data delete(work)
end program
