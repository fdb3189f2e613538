! An iteration may store twice to an element that the next one chooses too. The last iteration gives it its value.
module repeated_stores_loops
  implicit none
contains
  subroutine counted(t, a, b, list, n)
    integer :: n, i, list(n)
    real(8) :: t(n), a(n), b(n)
    do i = 1, n
      t(list(i)) = a(i) + 3
      b(i) = t(list(i))
      if (a(i) > 3) t(list(i)) = a(i) - 3
    end do
  end subroutine
  subroutine pointing(t, a, b, list, n)
    integer :: n, i, list(n)
    real(8), target :: t(n)
    real(8) :: a(n), b(n)
    real(8), pointer :: p
    do i = 1, n
      p => t(list(i))
      t(list(i)) = a(i) + 3
      b(i) = p
      if (a(i) > 3) p = a(i) - 3
    end do
  end subroutine
  subroutine halved(t, a, b, n)
    integer :: n, i
    real(8) :: t(n), a(n), b(n)
    do i = 1, n
      t((i + 1)/2) = a(i) + 3
      b(i) = t((i + 1)/2)
      if (a(i) > 3) t((i + 1)/2) = a(i) - 3
    end do
  end subroutine
  subroutine while_loop(t, a, b, n)
    integer :: n, i
    real(8) :: t(n), a(n), b(n)
    i = 1
    do while (i <= n)
      t((i + 1)/2) = a(i) + 3
      b(i) = t((i + 1)/2)
      if (a(i) > 3) t((i + 1)/2) = a(i) - 3
      i = i + 1
    end do
  end subroutine
  subroutine jumping(t, a, b, n)
    integer :: n, i
    real(8) :: t(n), a(n), b(n)
    i = 1
10  t((i + 1)/2) = a(i) + 3
    b(i) = t((i + 1)/2)
    if (a(i) > 3) t((i + 1)/2) = a(i) - 3
    i = i + 1
    if (i <= n) go to 10
  end subroutine
  subroutine set(t, k, x, b)
    integer :: k
    real(8) :: t(*), x, b
    t(k) = x + 3
    b = t(k)
    if (x > 3) t(k) = x - 3
  end subroutine
  subroutine calling(t, a, b, n)
    integer :: n, i
    real(8) :: t(n), a(n), b(n)
    do i = 1, n
      call set(t, (i + 1)/2, a(i), b(i))
    end do
  end subroutine
end module

program repeated_stores
  use repeated_stores_loops
  implicit none
  integer, volatile :: n = 64
  integer :: i, form
  real(8), volatile :: a(64)
  real(8) :: t(64), b(64)
  do form = 1, 6
    a = [(16, -4, i = 1, 32)]
    t = 0
    if (form == 1) call counted(t, a, b, [(i, i, i = 1, 32)], n)
    if (form == 2) call halved(t, a, b, n)
    if (form == 3) call while_loop(t, a, b, n)
    if (form == 4) call jumping(t, a, b, n)
    if (form == 5) call calling(t, a, b, n)
    if (form == 6) call pointing(t, a, b, [(i, i, i = 1, 32)], n)
    if (any(t(:32) /= -1) .or. any(b /= a + 3)) error stop form
  end do
end program
