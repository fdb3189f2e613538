! Loops that may be fused, interchanged or joined, beside ones that only look as if they could.
program neighbours
  implicit none
  integer :: n
  n = 40 + command_argument_count()
  call array_statements(n)
  call loop_nests(n)
  call short_columns(n, 5)
  call short_columns(n, 6)
contains
  subroutine array_statements(n)
    integer, intent(in) :: n
    integer, allocatable :: a(:), b(:), c(:)
    integer :: i, pass, total
    a = [(i, i=1, n)]
    do pass = 1, 2
      ! The first pass allocates, and the second does not.
      b = 2*a
      c = a + b
      total = sum(c)
      if (total /= 3*n*(n + 1)/2) error stop 1
    end do
    ! The second statement needs an element that the first has yet to come to.
    b(:n - 1) = a(:n - 1) + 100
    c(:n - 1) = b(2:) - a(:n - 1)
    if (any(c(:n - 2) /= 101) .or. c(n - 1) /= n + 1) error stop 2
    ! Their extents differ only at run time.
    b(:n) = a(:n)
    c(:n/2) = -b(:n/2)
    if (c(n/2) /= -n/2 .or. c(n/2 + 1) /= 101 .or. b(n) /= n) error stop 3
    where (a > 10)
      a = 0
    elsewhere(a > 5)
      a = 20
    elsewhere
      a = -a
    end where
    if (sum(a) /= 85) error stop 4
  end subroutine

  subroutine loop_nests(n)
    integer, intent(in) :: n
    integer :: u(n, 0:n), v(0:n + 1, 0:n), i, j
    u(:, 0) = 1
    do i = 1, n
      do j = 1, n
        u(i, j) = u(i, j - 1) + i
      end do
    end do
    if (u(3, n) /= 1 + 3*n) error stop 5
    ! In the other order, each element would be read before it is written.
    v = 0
    do i = 1, n
      do j = 0, n - 1
        v(i, j) = v(i - 1, j + 1) + 1
      end do
    end do
    if (v(n, 0) /= n) error stop 6
  end subroutine

  subroutine short_columns(n, rows)
    integer, intent(in) :: n, rows
    real :: q(rows, 0:n), flux(rows, n)
    integer :: i, m
    q = reshape([(i**2, i=1, size(q))], shape(q))
    flux = -1
    do i = 1, n
      do m = 1, 5
        flux(m, i) = q(m, i) - q(m, i - 1)
      end do
    end do
    if (i /= n + 1 .or. m /= 6) error stop 7
    if (flux(2, n) /= (n*rows + 2)**2 - ((n - 1)*rows + 2)**2 .or. any(flux(6:, :) /= -1)) error stop 8
  end subroutine
end program
