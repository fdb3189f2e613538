! A smoother is called with one array as both its source and its result.
program main
  implicit none
  integer :: u(0:21), v(0:21), i
  u = [(i*i, i = 0, 21)]
  call smooth(u, u)
  print '(a)', 'ok'
contains
  subroutine smooth(old, new)
    integer :: old(0:21), new(0:21), i
    !$acc parallel loop copyin(old) copy(new)
    do i = 1, 20
      new(i) = old(i - 1) + old(i + 1) ! BUG: new
    end do
  end subroutine
end program
