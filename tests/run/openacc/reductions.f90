! flags: -fopenacc
! Reductions of every operator, and of every kind of storage.
program reductions
  implicit none
  integer, parameter :: n = 300
  type inner
    integer :: bins(0:2)
  end type
  type outer
    integer :: count
    type(inner) :: parts(2)
  end type
  integer :: i, j
  call operators
  call arrays
  call copies
  call structures
  call dummies(n, [(0, i = 1, 0)])
contains
  subroutine operators
    integer :: low, high, all_bits, any_bits, odd_bits
    integer(8) :: power
    complex(8) :: z
    logical :: every, some, even, odd
    low = 7; high = -1; all_bits = -1; any_bits = 1024; odd_bits = 0; power = 3; z = (1, 1)
    every = .true.; some = .false.; even = .true.; odd = .false.
    !$acc parallel loop reduction(min:low) reduction(max:high) reduction(iand:all_bits) reduction(ior:any_bits) &
    !$acc& reduction(ieor:odd_bits) reduction(*:power) reduction(+:z) reduction(.and.:every) reduction(.or.:some) &
    !$acc& reduction(.eqv.:even) reduction(.neqv.:odd)
    do i = 1, n
      low = min(low, 100 - i)
      high = max(high, i)
      all_bits = iand(all_bits, ior(i, 16))
      any_bits = ior(any_bits, i)
      odd_bits = ieor(odd_bits, i)
      if (mod(i, 10) == 0) power = power*2
      z = z + cmplx(i, -1, 8)
      every = every .and. i /= 150
      some = some .or. i == 299
      even = even .eqv. i > 3
      odd = odd .neqv. i > 3
    end do
    if (any([low, high, all_bits, any_bits, odd_bits] /= [-200, 300, 16, 1535, 300])) error stop 1
    if (power /= 3*2_8**30 .or. z /= (45151, -299)) error stop 2
    if (every .or. .not. some .or. even .or. .not. odd) error stop 3
  end subroutine

  subroutine arrays
    integer :: whole(-1:1), part(6), pair(3), rows(n)
    integer, allocatable :: owned(:, :)
    integer, target :: sheet(2, 3)
    integer, pointer :: strided(:)
    whole = 1; part = 5; pair = [1, 2, 3]; sheet = 0
    allocate(owned(2, 0:1), source=10)
    strided => sheet(2, :)
    !$acc parallel loop reduction(+:whole, part(3:4), owned, strided, pair(1)) reduction(max:pair(3))
    do i = 1, n
      whole(mod(i, 3) - 1) = whole(mod(i, 3) - 1) + 1
      part(3 + mod(i, 2)) = part(3 + mod(i, 2)) + 2
      owned(2, mod(i, 2)) = owned(2, mod(i, 2)) + 1
      strided(1 + mod(i, 3)) = strided(1 + mod(i, 3)) + 1
      pair(1) = pair(1) + pair(2)
      pair(3) = max(pair(3), i + 3)
    end do
    if (any(whole /= 101) .or. any(part /= [5, 5, 305, 305, 5, 5])) error stop 4
    if (any(owned(1, :) /= 10) .or. any(owned(2, :) /= 160)) error stop 5
    if (any(sheet(1, :) /= 0) .or. any(sheet(2, :) /= 100) .or. any(pair /= [601, 2, 303])) error stop 6
    rows = 1
    !$acc parallel loop gang
    do j = 1, n
      !$acc loop vector reduction(+:rows(j))
      do i = 1, j
        rows(j) = rows(j) + i
      end do
    end do
    if (any(rows /= [(1 + j*(j + 1)/2, j = 1, n)])) error stop 7
  end subroutine

  ! Each lane has a copy of its own, which the body may also reset and read.
  subroutine copies
    real :: terms(n), sums(n), total
    terms = 1; total = 0
    !$acc parallel loop reduction(+:total)
    do j = 1, n
      total = 0
      do i = 1, n
        total = total + terms(i)*j
      end do
      sums(j) = total
    end do
    if (any(sums /= [(n*j, j = 1, n)])) error stop 12
  end subroutine

  subroutine structures
    type(outer) :: all, one
    all = outer(1, inner(2))
    one = all
    !$acc parallel loop reduction(+:all) reduction(max:one%count) reduction(+:one%parts(2)%bins)
    do i = 1, n
      all%count = all%count + 1
      all%parts(1 + mod(i, 2))%bins(mod(i, 3)) = all%parts(1 + mod(i, 2))%bins(mod(i, 3)) + 1
      one%count = max(one%count, i)
      one%parts(2)%bins(1) = one%parts(2)%bins(1) + 1
    end do
    if (all%count /= 301 .or. any(all%parts(1)%bins /= 52) .or. any(all%parts(2)%bins /= 52)) error stop 8
    if (one%count /= n .or. any(one%parts(1)%bins /= 2) .or. any(one%parts(2)%bins /= [2, 302, 2])) error stop 9
  end subroutine

  subroutine dummies(m, none, absent_scalar, absent_array)
    integer, intent(in) :: m, none(:)
    integer, optional :: absent_scalar, absent_array(:)
    integer :: automatic(m/100), empty(size(none)), total
    automatic = 0; total = 5
    !$acc parallel loop reduction(+:automatic, empty, absent_scalar, absent_array)
    do i = 1, m
      automatic(1 + mod(i, 3)) = automatic(1 + mod(i, 3)) + 1
      if (present(absent_scalar)) absent_scalar = absent_scalar + 1
    end do
    if (any(automatic /= 100)) error stop 10
    !$acc parallel loop reduction(+:total)
    do i = 1, size(none)
      total = total + 1
    end do
    !$acc parallel num_gangs(6) reduction(+:total)
    total = total + 1
    !$acc end parallel
    if (total /= 11) error stop 11
  end subroutine
end program
