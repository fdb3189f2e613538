! flags: -fopenacc -march=native
! Lanes that part ways, in routines. Each must give what the same routine gives in a plain loop.
module ways
  implicit none
contains
  pure integer function collatz(start, most)
    !$acc routine seq
    integer, value :: start
    integer, intent(in) :: most
    collatz = 0
    do while (start /= 1)
      if (collatz == most) return
      start = merge(start/2, 3*start + 1, mod(start, 2) == 0)
      collatz = collatz + 1
    end do
  end function

  ! The indices have values after their loops, whichever way those end.
  pure integer function search(n)
    !$acc routine seq
    integer, intent(in) :: n
    integer :: a, b
    b = -1
    outer: do a = 1, mod(n, 13)
      do b = a, 2*a + 1, 2
        if (b == 7) cycle outer
        if (mod(a*b + n, 17) == 0) exit outer
        if (mod(n, a + b) == 0) exit
      end do
    end do outer
    search = 100*a + b
  end function

  ! No lane divides by zero, and none reads the table unless its own test passes.
  pure integer function guarded(n, table, at)
    !$acc routine seq
    integer, intent(in) :: n, table(:), at
    select case (mod(n, 9))
    case (1, 4:5)
      guarded = 1000/mod(n, 3) + modulo(-n, at - 7)
    case (:0)
      guarded = merge(1, 2, n > 50)
    case default
      guarded = 3
      if (n < 0) guarded = table(at) + 1/(size(table) - 3)
    end select
  end function

  pure subroutine smooth(row, total)
    !$acc routine seq
    real, intent(in) :: row(:)
    real, intent(out) :: total
    real :: work(size(row))
    integer :: k
    work(1) = row(1)
    do k = 2, size(row)
      work(k) = max(work(k - 1) - 1, row(k))
    end do
    total = work(size(row)) + work(1 + mod(int(row(1)), size(row)))
  end subroutine
end module

program lanes_diverging
  use ways
  implicit none
  integer :: n, levels, far, i, k

  far = 100000000 + command_argument_count()
  do n = 0, 150, 25
    block
      integer :: got(n, 3), table(3)
      table = 0
      !$acc parallel loop
      do i = 1, n
        got(i, 1) = collatz(i, 60)
        got(i, 2) = search(i)
        got(i, 3) = guarded(i, table, far)
      end do
      do i = 1, n
        if (any(got(i, :) /= [collatz(i, 60), search(i), guarded(i, table, far)])) error stop 1
      end do
    end block
  end do

  ! The work array fits a lane's room, and then does not.
  n = 45
  do levels = 1000, 1100, 100
    block
      real :: field(n, levels), got(n), one
      field = reshape([((mod(i*k + i, 37), i=1, n), k=1, levels)], shape(field))
      !$acc parallel loop
      do i = n, 1, -1
        call smooth(field(i, :), got(i))
      end do
      do i = 1, n
        call smooth(field(i, :), one)
        if (got(i) /= one) error stop 2
      end do
    end block
  end do
end program
