! An update of the parent puts the host's address in the device's component.
program main
  implicit none
  type :: field
    real :: scale
    real, pointer :: values(:)
  end type
  type(field) :: f
  integer :: i
  allocate (f%values(10))
  f%scale = 1
  !$acc enter data copyin(f) create(f%values)
  f%scale = 2
  !$acc update device(f)
  !$acc parallel loop present(f)
  do i = 1, 10
    f%values(i) = f%scale ! BUG: f, help: attach
  end do
  !$acc exit data copyout(f%values) delete(f)
  if (any(f%values /= 2)) error stop 1
  deallocate (f%values)
  print '(a)', 'ok'
end program
