! flags: -fopenacc -march=native
! Each way that lanes go through memory, and each reduction, with strips that are not full.
program lanes_memory
  implicit none
  type :: point
    integer :: tag
    real :: x, y
  end type
  integer :: n

  do n = 1, 141, 7
    call check(n)
  end do
contains
  subroutine check(n)
    integer, intent(in) :: n
    type(point) :: p(n)
    complex(8) :: z(n), w(2, n), total
    integer :: a(n), b(n, 5), wide(7*n), order(n), i, bits, least
    integer(1) :: small(n)
    logical :: all_positive, parity_of

    a = [(i*i, i=1, n)]
    order = [(mod(11*i, n) + 1, i=1, n)]
    wide = 0; w = 0
    p = [(point(i, i, -1), i=1, n)]
    z = cmplx(a, order, 8)
    !$acc parallel loop
    do i = 1, n
      b(i, 1) = a(n + 1 - i)
      b(i, 2) = a(modulo(i - 2, n) + 1) + a(mod(i + n, n) + 1)
      b(i, 3) = a(min(i + 3, n)) - a(max(i - 3, 1))
      b(n + 1 - i, 4) = a(order(i))
      b(i, 5) = 0
      if (i > 1) b(i, 5) = a(i - 1)
      if (mod(i, 3) /= 0) wide(7*i) = i
      if (p(i)%tag > 4) p(i)%y = 2*p(i)%x
      z(i) = z(i)*(0, 1)
      w(2, i) = conjg(z(i))
      small(i) = int(mod(i, 100), 1)
    end do
    if (any(b(:, 1) /= a(n:1:-1)) .or. any(b(:, 2) /= cshift(a, -1) + cshift(a, 1))) error stop 1
    if (any(b(:, 3) /= eoshift(a, 3, n*n) - eoshift(a, -3, 1))) error stop 2
    if (any(b(n:1:-1, 4) /= a(order)) .or. any(b(:, 5) /= eoshift(a, -1))) error stop 3
    if (any(wide /= [(merge(i/7, 0, mod(i, 7) == 0 .and. mod(i, 21) /= 0), i=1, 7*n)])) error stop 4
    if (any(p%tag /= p%x) .or. any(p%y /= merge(2*p%x, -1.0, p%tag > 4))) error stop 5
    if (any(z /= cmplx(-order, a, 8)) .or. any(w(1, :) /= 0) .or. any(w(2, :) /= conjg(z))) error stop 6
    if (any(small /= mod(p%tag, 100))) error stop 7

    total = 1; bits = 0; least = 5; all_positive = .true.; parity_of = .true.
    !$acc parallel loop reduction(+:total) reduction(ieor:bits) reduction(min:least) &
    !$acc reduction(.and.:all_positive) reduction(.eqv.:parity_of)
    do i = 1, n
      total = total + z(i)
      bits = ieor(bits, a(i))
      least = min(b(i, 3), least)
      all_positive = all_positive .and. b(i, 3) > 0
      parity_of = parity_of .eqv. mod(a(i), 3) == 0
    end do
    if (total /= 1 + sum(z) .or. bits /= iparity(a) .or. least /= min(5, minval(b(:, 3)))) error stop 8
    if (all_positive .neqv. all(b(:, 3) > 0)) error stop 9
    if (parity_of .eqv. parity(mod(a, 3) /= 0)) error stop 10
  end subroutine
end program
