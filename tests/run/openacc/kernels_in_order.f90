! flags: -fopenacc
! What `kernels` must not share among gangs, and array statements whose temporaries grow as they are filled.
program kernels_in_order
  implicit none
  integer :: a(100), b(4, 100), i, j, n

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
end program
