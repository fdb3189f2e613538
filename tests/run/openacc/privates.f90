! flags: -fopenacc
! Each kind of private storage leaves the original alone, and keeps iterations apart.
program privates
  implicit none
  integer, parameter :: n = 2000
  type plain
    integer :: given = 4
    integer :: work(3)
  end type
  type owner
    integer, allocatable :: work(:)
  end type
  integer :: res(n), sheet(2, 3), i, k
  sheet = 9
  call arrays(3, sheet(1, :))
  if (any(sheet /= 9)) error stop 1
  call allocatables
  call structures
  call first_values
contains
  subroutine check(code)
    integer, intent(in) :: code
    if (any(res /= [(3*k, k = 1, n)])) error stop code
    res = 0
  end subroutine

  subroutine arrays(m, strided, absent)
    integer :: m, strided(:)
    integer, optional :: absent(:)
    integer :: automatic(m), part(9), shared(3)
    character(m) :: text
    common /scratch/ shared
    automatic = -1; part = -1; shared = -1; text = 'abc'
    !$acc parallel loop private(automatic, strided, part(4:6), /scratch/, text, absent)
    do i = 1, n
      automatic = i
      strided = automatic
      part(4:6) = strided
      shared = part(4:6)
      text = repeat(achar(mod(i, 100)), m)
      res(i) = sum(shared) + iachar(text(m:m)) - mod(i, 100)
    end do
    call check(2)
    if (any(automatic /= -1) .or. any(part /= -1) .or. any(shared /= -1) .or. text /= 'abc') error stop 3
  end subroutine

  subroutine allocatables
    integer, allocatable :: held(:), fresh(:), scalar
    held = [7, 8]
    scalar = 5
    !$acc parallel loop private(held, fresh, scalar)
    do i = 1, n
      scalar = i
      allocate(fresh(3), source=scalar)
      held = fresh
      deallocate(fresh)
      res(i) = sum(held)
    end do
    call check(4)
    if (any(held /= [7, 8]) .or. allocated(fresh) .or. scalar /= 5) error stop 5
  end subroutine

  subroutine structures
    type(plain) :: whole, parent
    type(owner) :: deep
    deep%work = [1, 2, 3]
    parent%work = -1
    !$acc parallel loop private(whole, parent%work, deep)
    do i = 1, n
      whole%work = i + whole%given - parent%given
      parent%work = whole%work
      deep%work(:) = parent%work
      res(i) = sum(deep%work)
    end do
    call check(6)
    if (any(parent%work /= -1) .or. any(deep%work /= [1, 2, 3])) error stop 7
  end subroutine

  subroutine first_values
    integer :: factor, table(2)
    integer, allocatable :: held(:)
    type(owner) :: deep
    factor = 1; table = [0, 1]; held = [1]; deep%work = [0]
    !$acc parallel num_gangs(5) firstprivate(factor, table, held, deep)
    factor = factor + table(2) + held(1) + deep%work(1)
    table = 50; held = 50; deep%work = 50
    !$acc loop gang
    do i = 1, n
      res(i) = factor*i
    end do
    !$acc end parallel
    call check(8)
    if (factor /= 1 .or. table(2) /= 1 .or. held(1) /= 1 .or. deep%work(1) /= 0) error stop 9
  end subroutine
end program
