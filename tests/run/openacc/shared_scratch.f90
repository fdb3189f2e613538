! flags: -stdpar -fopenacc
! The iterations of DO CONCURRENT may share elements that each defines before it uses them (11.1.7.5).
program shared_scratch
  implicit none
  integer, parameter :: n = 400000
  integer :: i, j, found, slot(n), same(n), scratch(0:600), a(n), b(300, 300), wide(8, 0:1)
  slot = [(mod(i, 2), i = 1, n)]
  same = slot

  do concurrent (i = 1:n)
    scratch(slot(i)) = i
    a(i) = scratch(same(i))
  end do
  if (any(a /= [(i, i = 1, n)])) error stop 1

  ! Each index alone would tell the elements apart.
  do concurrent (i = 1:300, j = 1:300)
    scratch(i + j) = i - j
    b(i, j) = scratch(i + j + slot(2))
  end do
  if (any(b /= reshape([((i - j, i = 1, 300), j = 1, 300)], shape(b)))) error stop 2

  do concurrent (i = 1:n)
    call eightfold(i, wide(:, slot(i)), a(i))
  end do
  if (any(a /= [(8*i, i = 1, n)])) error stop 3

  ! What only one iteration defines keeps its value.
  found = 0
  do concurrent (i = 1:n)
    if (a(i) == 8*777) found = i
  end do
  if (found /= 777) error stop 4

  found = 0
  do concurrent (i = 1:n)
    if (a(i) == 8*777) call copy(i, found)
  end do
  if (found /= 777) error stop 5
  call through_scalars()
contains
  !> A copy for each iteration would not serve the scalars that have other names.
  subroutine through_scalars()
    integer :: plain, first, second, count
    integer, allocatable :: held
    integer, target :: aimed_at
    integer, pointer :: aim
    equivalence (first, second)
    allocate (held)
    aim => aimed_at
    do concurrent (i = 1:n)
      call copy(i, plain)
      a(i) = int(sin(real(i))/2) + plain
    end do
    if (any(a /= [(i, i = 1, n)])) error stop 6
    do concurrent (i = 1:n)
      held = -i
      a(i) = int(sin(real(i))/2) + held
    end do
    if (any(a /= [(-i, i = 1, n)])) error stop 7
    do concurrent (i = 1:n)
      aimed_at = i
      a(i) = aim
    end do
    if (any(a /= [(i, i = 1, n)])) error stop 8
    do concurrent (i = 1:n)
      first = -i
      a(i) = second
    end do
    if (any(a /= [(-i, i = 1, n)])) error stop 9

    count = 0
    !$acc kernels loop independent
    do j = 1, n
      call increase(count)
    end do
    if (count /= n) error stop 10
  end subroutine

  subroutine increase(count)
    !$acc routine seq
    integer, intent(inout) :: count
    !$acc atomic
    count = count + 1
  end subroutine

  pure subroutine copy(from, to)
    integer, intent(in) :: from
    integer, intent(out) :: to
    to = from
  end subroutine

  pure subroutine eightfold(value, work, total)
    integer, intent(in) :: value
    integer, intent(out) :: work(:), total
    work = value
    total = sum(work)
  end subroutine
end program
