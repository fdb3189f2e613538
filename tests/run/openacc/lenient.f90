! flags: -fopenacc -facc-lenient
! What the specification forbids but the flag accepts has the meaning that it plainly has.
program lenient
  implicit none
  integer, parameter :: n = 200
  integer :: a(n, n), first(n), i, j, factor, total, t
  integer, pointer :: unset(:) => null()
  !$acc enter data copyin(unset) if(allocated(unset))
  if (allocated(unset) /= .false.) error stop 4
  a = 0; factor = 2; total = 0
  !$acc parallel loop collapse(2) default(none) copy(a) vector(64) private(t, t)
  do j = 1, n
    do i = 1, j
      t = factor
      a(i, j) = t
    end do
  end do
  if (sum(a) /= n*(n + 1)) error stop 1
  !$acc parallel loop gang
  do j = 1, n
    !$acc loop vector
    do i = 1, n
      first(j) = i
      if (a(i, j) == 0) exit
    end do
  end do
  if (any(first /= [(min(j + 1, n), j = 1, n)])) error stop 2
  !$acc parallel loop collapse(2)
  do j = 1, n
    first(j) = 0
    do i = 1, n
      total = total + a(i, j)
    end do
  end do
  if (total /= n*(n + 1)) error stop 3
end program
