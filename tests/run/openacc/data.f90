! flags: -fopenacc -fcheck=bounds
! Data clauses of every kind, on variables that are absent, unallocated, empty or reached through others.
module grids
  implicit none
  type grid
    real, allocatable :: cells(:, :)
    real, pointer :: edge(:) => null()
    type(grid), pointer :: next => null()
  contains
    procedure :: double
  end type
  real :: weights(2) = [1, 2]
  real, allocatable :: pool(:)
  !$acc declare copyin(weights) create(pool)
contains
  subroutine double(this)
    class(grid), intent(inout) :: this
    integer :: i, j
    !$acc parallel loop collapse(2) present(this, this%cells) async(1)
    do j = 1, size(this%cells, 2)
      do i = 1, size(this%cells, 1)
        this%cells(i, j) = weights(2)*this%cells(i, j)
      end do
    end do
    !$acc wait(devnum: 0: queues: 1)
  end subroutine

  subroutine nothing(n, scalar, array, held, any_rank)
    integer, intent(in) :: n
    real, optional :: scalar, array(:), any_rank(..)
    real, allocatable, optional :: held(:)
    real :: empty(n), total
    integer :: i
    !$acc declare create(empty)
    total = 0
    !$acc enter data copyin(scalar, array(2:3), held(:), any_rank, empty)
    !$acc parallel loop copy(array, held) no_create(empty) reduction(+:total)
    do i = 1, 4
      if (present(scalar)) total = total + scalar
      if (present(held)) total = total + held(i)
    end do
    !$acc update self(scalar, array, held) if_present
    !$acc exit data delete(scalar, array(2:3), held(:), any_rank, empty) finalize
    if (total /= 0) error stop 1
  end subroutine
end module

subroutine halve(a, n)
  real :: a(n)
  !$acc declare copy(a)
  !$acc kernels
  a = a/2
  !$acc end kernels
end subroutine

program data
  use grids
  use openacc
  implicit none
  type(grid) :: levels(2)
  real, target :: line(6)
  real :: zeroed(3)
  integer :: i
  !$acc init device_type(host)
  !$acc set default_async(3) device_num(0)
  if (acc_get_default_async() /= 3) error stop 2
  call nothing(0)

  allocate(levels(2)%cells(4, 3), source=1.0)
  line = 0
  levels(2)%edge => line
  !$acc enter data copyin(levels, line)
  do i = 1, 2
    !$acc enter data copyin(levels(i)%cells, levels(i)%next%cells) attach(levels(i)%edge)
  end do
  call levels(2)%double
  !$acc kernels default(present) async
  levels(2)%edge = levels(2)%cells(1, 1)
  !$acc end kernels
  !$acc update self(levels(2)%cells(2:3, :), line(6:1:-2)) wait
  if (any(levels(2)%cells(2:3, :) /= 2) .or. any(line(2::2) /= 2)) error stop 3
  !$acc exit data detach(levels(2)%edge) copyout(always: levels(2)%cells, line)
  !$acc exit data delete(levels)

  pool = [1, 2, 3]
  !$acc update device(pool)
  !$acc data copyout(zero: zeroed) copyin(readonly: weights)
  !$acc serial
  zeroed = pool
  !$acc cache(pool(1:2))
  !$acc end serial
  !$acc host_data use_device(zeroed) if(.false.) if_present
  i = size(zeroed)
  !$acc end host_data
  !$acc end data
  if (any(zeroed /= [1, 2, 3]) .or. i /= 3) error stop 4
  call halve(zeroed, 2)
  if (any(zeroed /= [0.5, 1.0, 3.0])) error stop 5
  !$acc shutdown
end program
