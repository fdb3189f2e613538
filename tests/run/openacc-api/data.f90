! flags: -fopenacc
! The data and queue routines, in each of their forms.
program data
  use iso_c_binding
  use openacc
  implicit none
  real, target :: a(100)
  real :: b(100)
  type(c_ptr) :: block
  integer :: i

  a = 1
  call acc_copyin(a)
  call acc_create(b(1), 400)
  if (.not. (acc_is_present(a(10:20)) .and. acc_is_present(b, 400_c_size_t))) error stop 1
  if (.not. c_associated(acc_hostptr(acc_deviceptr(a)), c_loc(a))) error stop 2
  call acc_set_default_async(4)
  if (acc_get_default_async() /= 4) error stop 3
  !$acc parallel loop present(a) async
  do i = 1, 100
    a(i) = a(i) + i
  end do
  call acc_update_self_async(a, acc_async_noval)
  if (acc_wait_any(2, [acc_async_sync, 4]) /= 2) error stop 4
  if (.not. acc_async_test(4) .or. a(100) /= 101) error stop 5
  call acc_copyout_finalize(a)
  call acc_delete_async(b, 400, 1)
  call acc_wait_all()

  block = acc_malloc(400_c_size_t)
  call acc_memcpy_to_device(block, a, 400_c_size_t)
  call acc_memcpy_from_device(b, block, 400_c_size_t)
  call acc_free(block)
  if (any(b /= a)) error stop 6
end program
