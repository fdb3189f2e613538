! flags: -fopenacc
! However a nest is scheduled, each iteration runs once.
module lines
contains
  subroutine add_column(column)
    !$acc routine vector
    integer :: column(:), i
    !$acc loop vector
    do i = 1, size(column)
      column(i) = column(i) + 1
    end do
  end subroutine

  subroutine add_all(a)
    !$acc routine gang
    integer :: a(:, :), j, count
    count = 0
    !$acc loop vector reduction(+:count)
    do j = 1, 100
      count = count + 1
    end do
    if (count /= 100) error stop 99
    !$acc loop gang
    do j = 1, size(a, 2)
      call add_column(a(:, j))
    end do
  end subroutine
end module

program schedules
  use lines
  implicit none
  integer, parameter :: n = 37, m = 23
  integer :: a(n, m), expected, i, j
  a = 0; expected = 0

  !$acc parallel loop collapse(2)
  do j = m, 1, -1
    do i = 2, 2*n, 2
      if (i < 0) cycle
      a(i/2, j) = a(i/2, j) + 1
    end do
  end do
  call check
  !$acc parallel loop tile(8, *) gang vector
  do j = 1, m
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
  call check
  !$acc parallel loop num_gangs(3, 4) gang(dim:2)
  do j = 1, m
    !$acc loop gang(dim:1) vector
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
  call check
  !$acc parallel num_gangs(5)
  !$acc loop gang(static:2)
  do j = 1, m
    a(:, j) = 2*a(:, j)
  end do
  !$acc loop gang(static:2)
  do j = 1, m
    a(:, j) = a(:, j)/2 + 1
  end do
  !$acc end parallel
  call check
  !$acc parallel num_gangs(4)
  call add_all(a)
  !$acc end parallel
  call check
  !$acc kernels loop gang(3) independent
  do j = 1, m
    !$acc loop worker(2) vector(8)
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
  call check
  !$acc parallel loop
  do concurrent (j = 1:m, i = 1:n)
    a(i, j) = a(i, j) + 1
  end do
  call check
  !$acc parallel num_gangs(3)
  do concurrent (j = 1:m)
    a(:, j) = a(:, j) + 1
  end do
  !$acc end parallel
  call check
  !$acc parallel loop gang private(i)
  do j = 1, m
    i = 0
    !$acc loop seq
    do while (i < n)
      i = i + 1
      a(i, j) = a(i, j) + 1
    end do
  end do
  call check
  ! The clauses for this device replace the defaults, so the recurrence runs in order.
  !$acc parallel loop gang num_gangs(8) device_type(multicore, nvidia) seq num_gangs(1) device_type(*) vector
  do j = 1, m
    a(:, j) = merge(a(:, j) + 1, a(:, max(j - 1, 1)), j == 1)
  end do
  call check
  ! The local thread runs the region once, whatever the number of gangs.
  !$acc parallel num_gangs(4) if(expected < 0)
  a = a + 1
  !$acc end parallel
  call check
  !$acc parallel num_gangs(4) self
  a = a + 1
  !$acc end parallel
  call check
contains
  subroutine check
    expected = expected + 1
    if (any(a /= expected)) error stop expected
  end subroutine
end program
