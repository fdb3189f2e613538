! flags: -acc=gpu-sim -gpu=managed
! With managed memory, a kernel reaches nested allocatables that no clause names, and an update has nothing to do.
program managed
  use openacc
  implicit none
  type :: row
    real, allocatable :: values(:)
  end type
  type(row), allocatable :: rows(:)
  integer, allocatable :: big(:)
  real :: fixed(3)
  integer :: i, j

  allocate (rows(3))
  do i = 1, 3
    rows(i)%values = [(real(j), j=1, 100*i)]
  end do
  if (.not. acc_is_present(rows(2)%values) .or. acc_is_present(fixed)) error stop 1
  !$acc parallel loop gang copyout(fixed)
  do i = 1, 3
    !$acc loop vector
    do j = 1, size(rows(i)%values)
      rows(i)%values(j) = rows(i)%values(j) + i
    end do
    fixed(i) = rows(i)%values(100*i)
  end do
  if (any(fixed /= [101, 202, 303]) .or. rows(3)%values(1) /= 4) error stop 2

  allocate (big(30000000))
  !$acc enter data copyin(big)
  big(size(big)) = 7
  !$acc serial present(big)
  big(1) = big(size(big))
  !$acc end serial
  !$acc update device(big)
  if (big(1) /= 7) error stop 3
  !$acc exit data delete(big)
  deallocate (big, rows)
end program
