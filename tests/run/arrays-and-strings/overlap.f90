! An array assignment acts as if its right-hand side were complete before any element is stored.
program overlap
  implicit none
  type :: pair
    integer :: a(6), b(6)
  end type
  integer, target :: v(6)
  integer :: m(3, 3), order(6), n, i, first(6), second(6)
  integer, pointer :: p(:)
  character(3) :: words(3)
  type(pair) :: x
  equivalence(first(2), second(1))

  n = 6 + command_argument_count()
  call reset(); v(2:n) = v(1:n - 1); call expect([1, 1, 2, 3, 4, 5], 1)
  call reset(); v(1:n - 1) = v(2:n); call expect([2, 3, 4, 5, 6, 6], 2)
  call reset(); v(2:n - 1) = v(1:n - 2) + v(3:n); call expect([1, 4, 6, 8, 10, 6], 3)
  call reset(); v = v(n:1:-1); call expect([6, 5, 4, 3, 2, 1], 4)
  call reset(); v(2:n:2) = v(1:n:2); call expect([1, 1, 3, 3, 5, 5], 5)
  call reset(); v = v + v(1); call expect([2, 3, 4, 5, 6, 7], 6)
  call reset(); p => v(1:5); v(2:6) = p; call expect([1, 1, 2, 3, 4, 5], 7)
  call reset(); where (v(n:1:-1) > 2) v = 0; call expect([0, 0, 0, 0, 5, 6], 8)
  call reset(); v = plus_first(v); call expect([2, 3, 4, 5, 6, 7], 9)
  call reset(); forall (i=1:n) v(i) = sum(v(:i)); call expect([1, 3, 6, 10, 15, 21], 10)

  order = [2, 3, 4, 5, 6, 1]
  order(order) = [(10*i, i=1, 6)]
  if (any(order /= [60, 10, 20, 30, 40, 50])) error stop 11

  m = reshape([(i, i=1, 9)], [3, 3])
  m = transpose(m)
  m(:, 1) = m(1, :)
  if (any(m /= reshape([1, 2, 3, 2, 5, 8, 3, 6, 9], [3, 3]))) error stop 12
  m(2:, :2) = m(:2, 2:)
  if (any(m /= reshape([1, 2, 5, 2, 3, 6, 3, 6, 9], [3, 3]))) error stop 13

  first = [(i, i=1, 6)]
  second(:5) = first(:5)
  if (any(first /= [1, 1, 2, 3, 4, 5])) error stop 14

  x = pair([(i, i=1, 6)], 0)
  associate (tail => x%a(2:))
    tail = x%a(:5)
  end associate
  if (any(x%a /= [1, 1, 2, 3, 4, 5])) error stop 15 ! only Oxfort: gfortran 16 misses the overlap (10.2.1.3)

  words = ['abc', 'def', 'ghi']
  words(:)(2:3) = words(3:1:-1)(1:2)
  if (any(words /= ['agh', 'dde', 'gab'])) error stop 16
contains
  subroutine reset()
    v = [1, 2, 3, 4, 5, 6]
  end subroutine

  elemental integer function plus_first(k)
    integer, intent(in) :: k
    plus_first = k + v(1)
  end function

  subroutine expect(wanted, code)
    integer, intent(in) :: wanted(6), code
    if (any(v /= wanted)) error stop code
  end subroutine
end program
