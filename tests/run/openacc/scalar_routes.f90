! In `kernels`, a scalar is reached through an associate name, through a callee, and by its parts.
module scalar_routes_support
  implicit none
contains
  pure subroutine add(x, value)
    !$acc routine seq
    integer, intent(inout) :: x
    integer, intent(in) :: value
    x = x + value
  end subroutine
end module

program scalar_routes
  use scalar_routes_support
  implicit none
  integer, parameter :: n = 400
  integer :: i, k, t, trips(n), a(n)
  integer, target :: total
  integer, pointer :: p
  complex :: z

  trips = [(1 + mod(i, 3), i = 1, n)]
  p => total
  !$acc kernels
  do i = 1, 5
    associate (it => p)
      it = i
    end associate
    do k = 1, n
      total = total + k
    end do
  end do
  !$acc end kernels
  if (total /= 5 + n*(n + 1)/2) error stop 1

  !$acc kernels loop independent
  do i = 1, n
    t = i
    call add(t, i)
    do k = 1, trips(i)
      t = t + 1
    end do
    a(i) = t
  end do
  if (any(a /= [(2*i, i = 1, n)] + trips) .or. t /= a(n)) error stop 2

  !$acc kernels loop independent
  do i = 1, n
    do k = 1, trips(i)
      t = i + k
    end do
    call add(t, i)
    a(i) = t
  end do
  if (any(a /= [(2*i, i = 1, n)] + trips) .or. t /= a(n)) error stop 5

  z = (3, 4)
  !$acc kernels
  do i = 1, n
    a(i) = int(z%im)
  end do
  !$acc end kernels
  if (any(a /= 4)) error stop 3

  !$acc kernels
  do i = 1, n
    z%re = i
    a(i) = int(z%re + z%im)
  end do
  !$acc end kernels
  if (any(a /= [(i + 4, i = 1, n)]) .or. z%re /= n) error stop 4
end program
