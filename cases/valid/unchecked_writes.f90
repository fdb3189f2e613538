! Correct data movement that looks suspect: library code writes the host's copy, and memory is used again.
module work
  implicit none
  type :: cell
    real :: mass
    integer :: kind
    real, allocatable :: load(:)
  end type
contains
  subroutine square(x, w)
    !$acc routine seq
    real, intent(in) :: x
    real, intent(out) :: w(2)
    w = [x, x*x]
  end subroutine

  subroutine scale(a, factor)
    real, intent(inout) :: a(:)
    real, optional, intent(in) :: factor
    real :: scratch(size(a)), w(2), t
    integer :: i
    !$acc data create(scratch) copy(a)
    !$acc parallel loop private(w, t)
    do i = 1, size(a)
      call square(a(i), w)
      if (present(factor)) t = factor
      if (.not. present(factor)) t = 1
      scratch(i) = t*w(2)
    end do
    !$acc kernels
    a = scratch
    !$acc end kernels
    !$acc end data
    scratch = 0
    a = a + scratch
  end subroutine
end module

program main
  use work
  implicit none
  real :: a(8), halves(8, 2), last
  real, allocatable :: b(:), grown(:)
  type(cell) :: c, saved
  character(40) :: text
  integer :: i, k, step

  ! READ and RANDOM_NUMBER replace values that were newer on the device.
  !$acc data create(a)
  !$acc kernels
  a = -1
  !$acc end kernels
  text = '1 2 3 4 5 6 7 8'
  read (text, *) a
  if (sum(a) /= 36) error stop 1
  !$acc update device(a)
  !$acc kernels
  a = a + 1
  !$acc end kernels
  call random_number(a)
  if (any(a < 0)) error stop 2
  !$acc end data

  do step = 1, 3
    a = 2
    call scale(a)
    call scale(a(2:5), 0.5)
    if (a(1) /= 4 .or. a(2) /= 8) error stop 3
  end do

  ! Each queue has its own half.
  halves = 1
  !$acc data create(halves)
  do k = 1, 2
    !$acc update device(halves(:, k)) async(k)
    !$acc parallel loop async(k)
    do i = 1, 8
      halves(i, k) = halves(i, k) + k
    end do
    !$acc update self(halves(:, k)) async(k)
  end do
  !$acc wait(1)
  if (any(halves(:, 1) /= 2)) error stop 4
  !$acc wait
  !$acc end data

  ! Scratch data is deleted, and its memory gets a new use.
  do step = 1, 3
    allocate (b(16))
    !$acc enter data create(b)
    !$acc kernels copyout(last)
    b = step
    last = b(16)
    !$acc end kernels
    !$acc exit data delete(b)
    if (last /= step) error stop 5
    deallocate (b)
    allocate (grown(16), source=0.0)
    call move_alloc(grown, b)
    if (sum(b) /= 0) error stop 6
    deallocate (b)
  end do

  c = cell(1, 2, [1.0, 2.0])
  !$acc enter data copyin(c, c%load)
  !$acc serial present(c)
  c%load(1) = c%mass + c%kind
  !$acc end serial
  !$acc update self(c%load)
  saved = c
  !$acc exit data delete(c%load, c)
  if (saved%load(1) /= 3) error stop 7
  print '(a)', 'ok'
end program
