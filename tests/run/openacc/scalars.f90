! flags: -fopenacc
! The rules for scalars that no clause names, with several gangs.
program scalars
  implicit none
  integer, parameter :: n = 1000
  integer :: a(n), i, j, t, total, last, found, running
  real :: peak

  t = -1
  !$acc parallel loop num_gangs(7)
  do i = 1, n
    t = 2*i
    a(i) = t
  end do
  if (t /= -1 .or. any(a /= [(2*i, i=1, n)])) error stop 1

  total = 5; peak = 0; found = 0
  !$acc kernels num_gangs(7)
  do i = 1, n
    last = a(i) + 1
    total = total + last
    if (real(mod(i, 300)) > peak) peak = real(mod(i, 300))
    if (mod(i, 301) == 0) found = i
  end do
  !$acc end kernels
  if (total /= 5 + n*(n + 2) .or. last /= 2*n + 1 .or. i /= n + 1) error stop 2
  if (peak /= 299 .or. found /= 903) error stop 3

  ! These iterations depend on each other, through a scalar and through an array.
  running = 0
  !$acc kernels num_gangs(7)
  do i = 1, n
    running = running + 1
    a(i) = running
  end do
  do i = 2, n
    a(i) = a(i) + a(i - 1)
  end do
  !$acc end kernels
  if (a(n) /= n*(n + 1)/2) error stop 4

  total = 0
  !$acc parallel loop gang reduction(+:total) num_gangs(3)
  do j = 1, 10
    !$acc loop vector
    do i = 1, n
      total = total + j
    end do
  end do
  if (total /= 55*n) error stop 5

  ! The sum is used before the region ends.
  total = 0
  !$acc parallel copy(total)
  !$acc loop reduction(+:total)
  do i = 1, 100*n
    total = total + 1
  end do
  a(1) = total
  !$acc end parallel
  if (a(1) /= 100*n) error stop 6

  ! Scalars that `kernels` sets between its loops.
  !$acc kernels
  t = sum(a(2:3))
  a(4:) = t
  last = maxval(a(4:)) + 1
  !$acc end kernels
  if (t /= 9 .or. last /= 10) error stop 8

  ! In order, whatever the directive says.
  a = 1
  !$acc serial loop vector
  do i = 2, n
    a(i) = a(i - 1) + 1
  end do
  if (a(n) /= n) error stop 7
end program
