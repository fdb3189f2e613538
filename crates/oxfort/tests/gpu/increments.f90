! Every kernel adds 1 to one array, which is what the stand-in for the driver does. The argument names the case.
program increments
  use counters
  use openacc
  implicit none
  character(20) :: case
  integer, allocatable :: a(:), b(:)
  integer :: i

  call get_command_argument(1, case)
  select case (case)
  case ('large')
    a = [(i, i=1, 10000001)]
    call add(a, acc_async_sync)
    if (a(1) /= 2 .or. any(a(2:) - a(:size(a) - 1) /= 1)) error stop 1
  case ('queues')
    a = [(i, i=1, 1000)]
    b = -a
    do i = 1, 600
      call add(a, 1)
    end do
    call add(b, 2)
    !$acc wait(1) async(3)
    !$acc wait(3)
    if (a(1000) /= 1600) error stop 2
    do while (.not. acc_async_test(2))
    end do
    if (b(1000) /= -999) error stop 3
  case ('sizes')
    do i = 1, 4
      a = spread(i, 1, i*250000)
      call add(a, 1)
      !$acc wait
      if (any(a /= i + 1)) error stop 4
    end do
  case ('module')
    do i = 1, 2
      tally = [1, 2, 3, 4]
      !$acc update device(tally)
      call count_up()
      !$acc update self(tally)
      if (any(tally /= [2, 3, 4, 5])) error stop 5
      call acc_shutdown(acc_device_nvidia)
    end do
  case ('devices')
    a = [1, 2]
    b = [0, 0]
    call acc_set_device_num(1, acc_device_nvidia)
    !$acc enter data copyin(a)
    call add(a, acc_async_sync)
    call acc_set_device_num(2, acc_device_nvidia)
    if (acc_is_present(a)) error stop 6
    !$acc enter data create(b)
    call acc_memcpy_d2d(b, a, 8, 2, 1)
    call add(b, acc_async_sync)
    !$acc exit data copyout(b)
    if (any(b /= [3, 4])) error stop 7
  case ('api')
    a = [1, 2]
    call acc_copyin(a)
    call add(a, 1)
    call acc_wait(1)
    call acc_copyout(a)
    if (any(a /= [2, 3])) error stop 12
  case ('stream')
    a = [1]
    call acc_set_cuda_stream(5, acc_get_cuda_stream(4))
    if (acc_get_cuda_stream(5) /= acc_get_cuda_stream(4)) error stop 8
    if (acc_get_cuda_stream(4) == acc_get_cuda_stream(3)) error stop 8
    !$acc enter data copyin(a)
    call add(a, 4)
    !$acc update self(a) async(5)
    !$acc wait(4)
    if (a(1) /= 2) error stop 9
  case default
    a = [1]
    call add(a, acc_async_sync)
    if (a(1) /= 2) error stop 10
  end select
  print '(a, i0)', 'done on ', acc_get_device_type()
contains
  subroutine add(x, queue)
    integer :: x(:), queue, j
    !$acc parallel loop copy(x) async(queue) num_gangs(3) vector_length(640)
    do j = 1, size(x)
      x(j) = next(x(j))
    end do
  end subroutine
end program
