! flags: -fopenacc
! What `kernels` must not share among gangs, and array statements whose temporaries grow as they are filled.
program kernels_in_order
  implicit none
  integer :: a(100), b(4, 100), i, j, n
  complex(8) :: z
  real(8) :: s
  integer, target :: aimed_at
  integer, pointer :: aim

  ! The bounds are evaluated once, before the loop changes them.
  a = 100
  !$acc kernels num_gangs(4)
  do i = 1, a(1)
    a(i) = 1
  end do
  !$acc end kernels
  if (any(a /= 1)) error stop 1

  n = 100
  !$acc kernels num_gangs(4)
  do i = 1, n
    n = 2
    a(i) = n
  end do
  !$acc end kernels
  if (any(a /= 2) .or. n /= 2) error stop 2

  a = [(i, i = 1, 100)]
  b = 0
  n = 100
  !$acc kernels
  forall (i = 2:n, a(i - 1) < a(i))
    a(i) = -a(i - 1)
    b(:, i) = b(:, i - 1) + a(i)
  end forall
  !$acc end kernels
  if (any(a(2:) /= [(1 - i, i = 2, 100)]) .or. any(b(3, 2:) /= a(2:))) error stop 3

  !$acc kernels
  a = [((mod(i, 7), i = 1, n/2), j = 1, 2)]
  !$acc end kernels
  if (a(6) /= 6 .or. a(57) /= 0 .or. a(100) /= 1) error stop 4

  ! A conversion that drops part of a variable makes its update no reduction.
  z = (0, 5)
  s = 2.0_8**24
  !$acc kernels num_gangs(4)
  do i = 1, 100
    z = real(z) + cmplx(1, i, 8)
  end do
  do i = 1, 100
    s = real(s, 4) + 0.25_8
  end do
  !$acc end kernels
  if (z /= (100, 100) .or. s /= 2.0_8**24 + 0.25_8) error stop 5

  ! A scalar that the region only reads changes under its other name.
  aim => aimed_at
  aimed_at = 0
  !$acc kernels
  aim = 5
  a = aimed_at
  do i = 1, 4
    aim = i
    b(i, 1) = aimed_at
  end do
  !$acc end kernels
  if (any(a /= 5) .or. any(b(:, 1) /= [1, 2, 3, 4]) .or. aimed_at /= 4) error stop 6

  ! The index of a loop that only gangs share has its last value too.
  j = 0
  !$acc kernels
  do j = 1, 100
    do i = 1, mod(j, 5)
      b(i, j) = 0
    end do
    a(j) = i
  end do
  !$acc end kernels
  if (j /= 101 .or. i /= 1 .or. a(4) /= 5) error stop 7
end program
