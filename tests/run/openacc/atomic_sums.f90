! flags: -fopenacc
! Atomic updates that a gang may add up first, and those that it may not.
program atomic_sums
  implicit none
  integer, parameter :: n = 200000, bins = 20011
  integer :: counts(0:bins - 1), highest(0:6), tickets(n), next, total, seen, i
  real(8) :: weights(2, 0:99)

  ! There are more bins than a gang can hold.
  counts = 0; highest = -1; weights = 1; total = 5
  !$acc parallel loop copy(total)
  do i = 0, n - 1
    !$acc atomic
    counts(mod(i, bins)) = counts(mod(i, bins)) + 2
    !$acc atomic
    highest(mod(i, 7)) = max(i, highest(mod(i, 7)))
    !$acc atomic
    weights(2, mod(i, 100)) = weights(2, mod(i, 100)) - 0.5d0
    !$acc atomic
    total = total + 3
  end do
  if (any(counts /= [(merge(20, 18, i < mod(n, bins)), i=0, bins - 1)])) error stop 1
  if (any(highest /= [(n - 1 - modulo(n - 1 - i, 7), i=0, 6)])) error stop 2
  if (any(weights(1, :) /= 1) .or. any(weights(2, :) /= -999) .or. total /= 5 + 3*n) error stop 3

  next = 0
  !$acc parallel loop copy(next)
  do i = 1, n
    !$acc atomic capture
    next = next + 1
    tickets(i) = next
    !$acc end atomic
  end do
  if (sum(int(tickets, 8)) /= n*(n + 1_8)/2) error stop 4

  !$acc serial copyout(seen)
  !$acc atomic
  counts(3) = counts(3) + 1
  seen = counts(3)
  !$acc end serial
  if (seen /= 21) error stop 5
end program
