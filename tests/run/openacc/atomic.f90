! flags: -fopenacc
program atomics
  implicit none
  integer, parameter :: n = 20000
  integer :: i, counter, ticket, last, mixed, flipped, bits, bins(0:2), seen(n), before(n)
  integer(8) :: largest
  real(8) :: total
  complex :: z
  logical :: parity
  counter = 0; bins = 0; seen = 0; total = 0; z = 0; largest = 0; parity = .false.; mixed = 0; flipped = 3; bits = 0
  last = 0
  !$acc parallel loop private(ticket) copy(counter, total, z, largest, parity, mixed, flipped, bits, last)
  do i = 1, n
    !$acc atomic capture
    counter = counter + 1
    ticket = counter
    !$acc end atomic
    !$acc atomic write
    seen(ticket) = 1
    !$acc atomic capture
    before(i) = last
    last = i
    !$acc end atomic
    !$acc atomic
    bins(mod(i, 3)) = bins(mod(i, 3)) + 2 - 1
    !$acc atomic update if(i > 0)
    total = 0.5 + total
    !$acc atomic
    z = z + (1, -1)
    !$acc atomic
    largest = max(1_8, largest, int(i, 8))
    !$acc atomic
    parity = i > 1 .neqv. parity
    !$acc atomic
    mixed = mixed + 1.75d0
    !$acc atomic
    flipped = 10 - flipped
    !$acc atomic
    bits = ior(i, bits)
  end do
  if (any(seen /= 1) .or. sum(before) + last /= n*(n + 1)/2) error stop 1
  if (any(bins /= [6666, 6667, 6667]) .or. total /= n/2 .or. z /= cmplx(n, -n)) error stop 2
  if (largest /= n .or. .not. parity .or. mixed /= n .or. flipped /= 3 .or. bits /= 32767) error stop 3
  !$acc atomic read
  total = counter
  if (total /= n) error stop 4
end program
