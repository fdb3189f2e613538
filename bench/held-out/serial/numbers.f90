! Long multiplication, a sieve, and powers by a modulus.
program numbers
  implicit none
  integer(8), allocatable :: a(:), b(:), c(:)
  logical, allocatable :: prime(:)
  integer(8) :: total, x, e, r, m
  integer :: i, j, n
  a = [1_8]; b = [1_8]
  do n = 1, 19
    c = [(0_8, i=1, 2*size(a) + 1)]
    do j = 1, size(a)
      do i = 1, size(a)
        c(i + j - 1) = c(i + j - 1) + a(i)*a(j)
      end do
    end do
    c(1) = c(1) + 1
    do i = 1, size(c) - 1
      c(i + 1) = c(i + 1) + c(i)/10000; c(i) = mod(c(i), 10000_8)
    end do
    a = c(:findloc(c /= 0, .true., 1, back=.true.))
  end do
  n = 5000000 + command_argument_count(); allocate (prime(n), source=.true.)
  do i = 2, int(sqrt(real(n)))
    if (prime(i)) prime(i*i::i) = .false.
  end do
  total = sum(a); b = pack([(i, i=1, n)], prime)
  do i = 2, size(b)
    m = b(i); x = 3; e = m/2; r = 1
    do while (e > 0)
      if (btest(e, 0)) r = mod(r*x, m)
      x = mod(x*x, m); e = shiftr(e, 1)
    end do
    total = total + r
  end do
  print '(a, i16)', 'result', total
end program
