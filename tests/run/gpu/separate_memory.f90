! flags: -acc=gpu-sim
! What each data clause moves, and when, on a device with memory of its own.
module separate
  use openacc
  implicit none
  type node
    integer :: tag, first(3), second(3)
    integer, allocatable :: cells(:)
    integer, pointer :: view(:) => null()
  end type
  integer, allocatable :: pool(:)
  !$acc declare create(pool)
contains
  subroutine counters
    integer :: a(4), zeroed(4)
    a = 1; zeroed = 9
    !$acc enter data copyin(a)
    a = 2
    !$acc data copy(a) copyout(zero: zeroed)
    !$acc kernels
    a = a + 10
    !$acc end kernels
    !$acc exit data copyout(a)
    if (any(a /= 2) .or. .not. acc_is_present(a)) error stop 1
    !$acc end data
    if (any(a /= 11) .or. any(zeroed /= 0) .or. acc_is_present(a)) error stop 2
    !$acc enter data create(a)
    !$acc enter data create(a)
    !$acc kernels copy(always: a)
    a = a + 1
    !$acc end kernels
    !$acc exit data delete(a) finalize
    if (any(a /= 12) .or. acc_is_present(a)) error stop 3
    !$acc kernels copyout(a) copyin(a)
    a = a + 1
    !$acc end kernels
    if (any(a /= 13)) error stop 4
  end subroutine

  subroutine sections(unsized, constant)
    integer :: unsized(*), sheet(4, 4), i
    integer :: constant(2)
    sheet = 0
    !$acc data copy(unsized(3:4)) copyin(sheet)
    !$acc parallel loop
    do i = 3, 4
      unsized(i) = constant(i - 2)
      sheet(:, i - 1) = i
    end do
    !$acc update self(sheet(2:3, :), sheet(1, 2::2))
    !$acc end data
    if (any(sheet(:, 2) /= [3, 3, 3, 0]) .or. any(sheet(:, 3) /= [0, 4, 4, 0])) error stop 5
  end subroutine

  subroutine members
    type(node) :: x
    integer, target :: line(6)
    integer :: total
    x%tag = 1; x%first = 2; x%second = 3; line = 4
    !$acc serial copyin(x%first) copyout(x%second)
    x%second = x%first
    !$acc end serial
    if (any(x%second /= 2)) error stop 6
    ! The bounds reach the device with the attachment.
    !$acc enter data copyin(x, line)
    allocate(x%cells(0:4), source=5)
    x%view => line(2::2)
    !$acc enter data copyin(x%cells(1:3)) attach(x%view) async(1)
    !$acc serial default(present) copyout(total) async(1)
    total = lbound(x%cells, 1) + size(x%view) + x%cells(3)
    x%view = 7
    x%tag = 8
    !$acc end serial
    !$acc update self(x) wait(1)
    if (total /= 8 .or. x%tag /= 8 .or. .not. associated(x%view, line(2::2))) error stop 7
    !$acc exit data detach(x%view) delete(x%cells(1:3)) copyout(x, line)
    if (any(line /= [4, 7, 4, 7, 4, 7]) .or. any(x%cells /= 5)) error stop 8
  end subroutine

  subroutine fill(a, n)
    integer :: n, a(n), i
    !$acc parallel loop deviceptr(a)
    do i = 1, n
      a(i) = i
    end do
  end subroutine

  subroutine addresses
    integer :: fixed(3), first(2), res(2)
    integer, allocatable :: held(:)
    fixed = 0; held = [0, 0]; pool = [0]
    !$acc data copyout(fixed, held)
    !$acc host_data use_device(fixed, held, pool)
    call fill(fixed, 3)
    call fill(held, 2)
    call fill(pool, 1)
    !$acc end host_data
    if (any(fixed /= 0)) error stop 9
    !$acc end data
    !$acc update self(pool)
    if (any(fixed /= [1, 2, 3]) .or. any(held /= [1, 2]) .or. pool(1) /= 1) error stop 10
    ! A firstprivate value is the host's, as it is when the construct is queued.
    first = 1
    !$acc serial firstprivate(first) copyout(res) async
    res = first
    !$acc end serial
    first = 2
    !$acc wait
    if (any(res /= 1)) error stop 11
  end subroutine
end module

program separate_memory
  use separate
  implicit none
  integer :: unsized(5) = 0
  call counters
  call sections(unsized, [6, 7])
  if (any(unsized /= [0, 0, 6, 7, 0])) error stop 12
  call members
  call addresses
end program
