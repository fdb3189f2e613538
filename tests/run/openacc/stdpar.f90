! flags: -stdpar
program stdpar
  implicit none
  integer, parameter :: n = 3000
  integer :: a(n), b(50, 60), work(3), bins(0:1), i, j, t, total, offset
  total = 0; bins = 0; offset = 5; t = -1
  do concurrent (i = 1:n) local(t, work) local_init(offset) shared(a) reduce(+:total, bins)
    t = i
    offset = offset + t
    work = offset
    a(i) = sum(work)
    total = total + 1
    bins(mod(i, 2)) = bins(mod(i, 2)) + 1
  end do
  if (any(a /= [(3*(i + 5), i = 1, n)]) .or. total /= n .or. any(bins /= n/2)) error stop 1
  if (t /= -1 .or. offset /= 5) error stop 2
  do concurrent (i = 1:n)
    total = total + 2
  end do
  if (total /= 3*n) error stop 5
  ! Iterations may share an array that each defines before use.
  do concurrent (i = 1:n)
    work = i
    a(i) = sum(work)
  end do
  if (any(a /= [(3*i, i = 1, n)])) error stop 3
  b = 0
  do concurrent (j = 1:60, j /= 7)
    do concurrent (i = 1:50)
      call set(b(i, j), i + j)
    end do
  end do
  if (any(b(:, 7) /= 0) .or. b(50, 60) /= 110 .or. count(b /= 0) /= 50*59) error stop 4
contains
  pure subroutine set(x, value)
    integer, intent(out) :: x
    integer, intent(in) :: value
    x = value
  end subroutine
end program
