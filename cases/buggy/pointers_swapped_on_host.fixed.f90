! The corrected twin of pointers_swapped_on_host.f90.
program main
  implicit none
  type :: levels
    integer, pointer :: old(:), new(:)
  end type
  type(levels) :: t
  integer, pointer :: spare(:)
  integer :: i, step
  allocate (t%old(10), t%new(10), source=0)
  !$acc enter data copyin(t, t%old, t%new)
  do step = 1, 2
    !$acc parallel loop present(t)
    do i = 1, 10
      t%new(i) = t%old(i) + 1
    end do
    !$acc exit data detach(t%old, t%new)
    spare => t%old
    t%old => t%new
    t%new => spare
    !$acc enter data attach(t%old, t%new)
  end do
  !$acc exit data copyout(t%old, t%new) delete(t)
  if (any(t%old /= 2)) error stop 1
  print '(a)', 'ok'
end program
