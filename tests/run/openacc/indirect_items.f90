! flags: -fopenacc
! Private and reduced components whose parents are reached through subscripts and pointers.
program indirect_items
  implicit none
  integer, parameter :: n = 200000
  type cell
    integer :: work(4) = -1, bins(4) = 0, count = 0
    integer, allocatable :: held(:)
  end type
  type(cell), allocatable, target :: cells(:)
  type(cell), pointer :: chosen
  integer :: res(n), i, k
  allocate(cells(2:4))
  k = 3
  chosen => cells(4)
  cells(3)%held = [0, 0]
  !$acc parallel loop num_gangs(6) private(cells(k)%work, chosen%work) &
  !$acc& reduction(+:cells(k)%bins, chosen%bins, chosen%count, cells(k)%held)
  do i = 1, n
    associate (own => cells(k)%work)
      own = i
    end associate
    chosen%work = cells(k)%work(4:1:-1)
    res(i) = sum(chosen%work)
    cells(k)%bins = cells(k)%bins + 1
    call add(chosen%bins(::2))
    associate (count => chosen%count, held => cells(k)%held)
      count = count + 1
      held = held + 1
    end associate
  end do
  if (any(res /= [(4*i, i = 1, n)]) .or. any(cells(3)%work /= -1) .or. any(chosen%work /= -1)) error stop 1
  if (any(cells(3)%bins /= n) .or. any(chosen%bins /= [n, 0, n, 0])) error stop 2
  if (chosen%count /= n .or. any(cells(3)%held /= n)) error stop 3
contains
  subroutine add(bins)
    !$acc routine seq
    integer :: bins(2)
    bins = bins + 1
  end subroutine
end program
