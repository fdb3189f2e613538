! Assignments whose sides may overlap or not, which only the running program knows.
program apart
  implicit none
  integer, target :: v(40), m(7, 7)
  complex, target :: z(9)
  integer :: old(40), wanted(40), plane(7, 7), n, a, b, s, t, i, j, k
  integer, pointer :: p(:), q(:), r(:, :), w(:, :)
  real, pointer :: x(:)

  old = [(i*i, i=1, 40)]
  do k = 0, 5*8*5*7 - 1
    n = mod(k, 5); a = 15 + mod(k/5, 8); s = mod(k/40, 5) - 2; t = k/200 - 3
    if (s == 0 .or. t == 0) cycle
    v = old; wanted = old
    p => v(a:a + (n - 1)*s:s); q => v(19:19 + (n - 1)*t:t)
    do i = 0, n - 1
      wanted(a + i*s) = old(a + i*s) + 2*old(19 + i*t) - old(19 + (n - 1 - i)*t)
    end do
    p = p + 2*q - q(n:1:-1)
    if (any(v /= wanted)) error stop 1
  end do

  do k = 0, 49
    a = mod(k, 5); b = mod(k/5, 5); s = 2*(k/25) - 1
    m = reshape([(i, i=1, 49)], [7, 7]); plane = m
    r => m(1 + a:3 + a, 1 + b:3 + b); w => m(3:5, 4 - s:4 + s:s)
    do concurrent(i=1:3, j=1:3)
      plane(i + a, j + b) = 100*m(2 + j, 4 + (i - 2)*s)
    end do
    r = 100*transpose(w)
    if (any(m /= plane)) error stop 2
  end do

  do k = 0, 17
    a = 1 + mod(k, 3); b = 1 + mod(k/3, 3); n = 1 + k/9
    m = reshape([(i, i=1, 49)], [7, 7]); plane = m
    do i = 1, 7 - n
      plane(i + n, a) = m(i + n, a) - m(i, b) + m(8 - i, 2)
    end do
    m(1 + n:, a) = m(1 + n:, a) - m(:7 - n, b) + m(7:1 + n:-1, 2)
    if (any(m /= plane)) error stop 3
  end do

  ! The last imaginary part is the only element that both sides have.
  n = 5 + command_argument_count()
  z = [(cmplx(i, -i), i=1, 9)]
  x => z(n:9)%im
  x = aimag(z(1:n))*3 + real(z(1:n))
  if (any(aimag(z(5:)) /= [-2, -4, -6, -8, -10])) error stop 4

  ! The target holds a subscript of the operand.
  m = reshape([(i, i=1, 49)], [7, 7]); plane = m
  r => m(:, 1:1); w => m(:, 2:)
  r(:, 1) = w(:, m(1, 1)) - 5
  if (any(m(:, 1) /= plane(:, 2) - 5)) error stop 5
end program
