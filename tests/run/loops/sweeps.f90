! Sweeps in which each element needs its neighbours, beside ones whose rows must not overlap in time.
program sweeps
  implicit none
  integer :: rows, columns
  do rows = 0, 13
    do columns = 6, 11
      call check(columns, rows)
    end do
  end do
  do rows = 122, 126
    call narrow(int(rows, 1))
  end do
contains
  ! There are more rows than the indices' kind can count.
  subroutine narrow(n)
    integer(1), intent(in) :: n
    integer(1) :: i, j
    integer, allocatable :: a(:, :), b(:, :)
    integer :: wanted(2)
    allocate (a(-129:n + 2, -129:n + 2), source=1); b = a
    do j = -127, n
      do i = -127, n
        a(i, j) = mod(a(i - 1, j) + 2*a(i, j - 1) + 3*a(i, j + 1), 1009)
      end do
    end do
    call in_order(b, 1, [0, -1], [0, 1], wanted)
    if (any(a /= b)) error stop 5
  end subroutine

  subroutine check(m, n)
    integer, intent(in) :: m, n
    integer :: a(-1:m + 2, -1:n + 2), b(-1:m + 2, -1:n + 2), i, j, t, most, total, wanted(2)

    a = reshape([(mod(7*i*i, 101), i=1, size(a))], shape(a)); b = a
    most = 0; total = 0
    do j = 1, n
      do i = 1, m
        t = a(i - 1, j) + 2*a(i + 1, j - 1) + 3*a(i - 1, j + 1)
        a(i, j) = mod(t, 1009)
        most = max(most, t); total = total + t
      end do
    end do
    call in_order(b, 1, [1, -1], [-1, 1], wanted)
    if (any(a /= b) .or. any([most, total] /= wanted)) error stop 1

    do j = n, 1, -1
      do i = m, 1, -1
        a(i, j) = mod(a(i + 1, j) + 2*a(i - 1, j + 1) + 3*a(i, j - 2), 1009)
      end do
    end do
    call in_order(b, -1, [-1, 1], [0, -2], wanted)
    if (any(a /= b)) error stop 2

    ! The row before is needed two columns ahead.
    do j = 1, n
      do i = 1, m
        a(i, j) = mod(a(i - 1, j) + 2*a(i + 2, j - 1) + 3*a(i, j + 1), 1009)
      end do
    end do
    call in_order(b, 1, [2, -1], [0, 1], wanted)
    if (any(a /= b)) error stop 3

    ! The next row is needed as it was, two columns behind.
    do j = 1, n
      do i = 1, m
        a(i, j) = mod(a(i - 1, j) + 2*a(i, j - 1) + 3*a(i - 2, j + 1), 1009)
      end do
    end do
    call in_order(b, 1, [0, -1], [-2, 1], wanted)
    if (any(a /= b)) error stop 4
  end subroutine

  ! The same in one loop. `p` and `q` lead to the second and the third term.
  subroutine in_order(b, way, p, q, found)
    integer, intent(inout) :: b(-1:, -1:)
    integer, intent(in) :: way, p(2), q(2)
    integer, intent(out) :: found(2)
    integer :: m, count, k, at, i, j, t
    m = ubound(b, 1) - 2; count = m*(ubound(b, 2) - 2); found = 0
    do k = 0, count - 1
      at = merge(k, count - 1 - k, way > 0); i = 1 + mod(at, m); j = 1 + at/m
      t = b(i - way, j) + 2*b(i + p(1), j + p(2)) + 3*b(i + q(1), j + q(2))
      b(i, j) = mod(t, 1009)
      found = [max(found(1), t), found(2) + t]
    end do
  end subroutine
end program
