! flags: -fopenacc
! The loops that a directive can apply to, and the arguments of its clauses.
subroutine arguments(n)
  !$acc parallel loop collapse(0)  ! error: must be positive
  do i = 1, n
  end do
  !$acc parallel loop collapse(n)  ! error: constant
  do i = 1, n
  end do
  !$acc parallel loop tile(n)  ! error: must be a constant, or `*`
  do i = 1, n
  end do
  !$acc parallel loop gang(dim:4)  ! error: must be 1, 2 or 3
  do i = 1, n
  end do
  !$acc kernels loop gang(dim:1, num:2)  ! error: both `dim` and `num`
  do i = 1, n
  end do
  !$acc kernels loop gang(static:1, static:2)  ! error: has this argument already
  do i = 1, n
  end do
end subroutine

subroutine nests(a, n)
  real :: a(n, n)
  !$acc parallel loop tile(2, 2)
  do j = 1, n  ! error: `tile` needs 2 tightly nested counted loops
  end do
  !$acc parallel loop collapse(2)
  do j = 1, n  ! error: `collapse` needs 2 tightly nested counted loops
    a(1, j) = 0
    do i = 1, n
    end do
  end do
  !$acc parallel loop collapse(2)
  do j = 1, n  ! error: `collapse` needs 2 tightly nested counted loops
    !$acc loop
    do i = 1, n
    end do
  end do
  !$acc parallel loop collapse(force:3)
  do j = 1, n  ! error: `collapse` needs 3 nested counted loops
    a(1, j) = 0
    do i = 1, n
    end do
  end do
  !$acc parallel loop collapse(2)
  do j = 1, n
    do i = 1, j  ! error: depends on the index
    end do
  end do
  !$acc parallel loop collapse(2)  ! error: cannot apply to DO CONCURRENT
  do concurrent (j = 1:n, i = 1:n)
  end do
  !$acc parallel loop
  do while (n > 0)  ! error: not a counted one
  end do
end subroutine

subroutine jumps(a, n)
  real :: a(n)
  !$acc parallel loop
  do i = 1, n
    if (a(i) > 0) exit  ! error: jumps out of a loop construct
  end do
  !$acc parallel loop collapse(2)
  outer: do j = 1, n
    do i = 1, n
      if (a(i) > 0) cycle outer  ! error: jumps out of a loop construct
    end do
  end do outer
  !$acc parallel
  !$acc loop seq
  do i = 1, n
    if (a(i) > 0) exit
  end do
  if (n > 0) return  ! error: compute construct
  !$acc end parallel
  !$acc data copy(a)
  if (n > 0) goto 10  ! error: cannot leave an OpenACC construct
  !$acc end data
10 continue
end subroutine
