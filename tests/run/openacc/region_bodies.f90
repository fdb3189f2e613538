! flags: -fopenacc
! The Fortran that real programs have inside compute constructs.
module bodies
  implicit none
  integer, parameter :: n = 3000, m = 16
  type field
    real(8) :: total = 0
    integer, allocatable :: cells(:, :)
    integer, pointer :: row(:) => null()
  end type
  integer :: counter, row_index, declared
  !$acc declare create(declared)
contains
  subroutine through_object(this)
    class(field), intent(inout) :: this
    integer :: i, j
    associate (cells => this%cells, total => this%total)
      !$acc parallel loop collapse(2) reduction(+:total)
      do j = 1, n
        do i = 1, m
          cells(i, j) = i + j
          total = total + 1
        end do
      end do
    end associate
    !$acc parallel loop gang reduction(+:this%total)
    do j = 1, n
      associate (column => this%cells(:, j))
        !$acc loop vector reduction(+:this%total)
        do i = 1, m
          this%total = this%total + column(i) - i - j + 1
        end do
      end associate
    end do
  end subroutine

  subroutine smooth(column, length, result)
    !$acc routine vector
    integer, intent(in) :: length, column(length)
    integer, intent(out) :: result
    integer :: work(length), i
    !$acc loop vector
    do i = 1, length
      work(i) = 2*column(i)
    end do
    result = 0
    !$acc loop vector reduction(+:result)
    do i = 1, length
      result = result + work(length + 1 - i)
    end do
  end subroutine

  elemental integer function halved(k)
    !$acc routine seq
    integer, intent(in) :: k
    halved = k/2
  end function

  pure function pair(k)
    !$acc routine seq
    integer, intent(in) :: k
    integer :: pair(2)
    pair = [k, -k]
  end function
end module

program region_bodies
  use bodies
  implicit none
  type(field) :: f
  integer :: res(n), work(m), twin(m), i, j, k, t, square, last, total, line(n)
  integer :: left(n), right(n)
  equivalence (left, right)
  integer :: ones(n) = 1
  !$acc declare copyin(ones)
  square(k) = k*k

  allocate(f%cells(m, n))
  call through_object(f)
  if (f%total /= 2*n*m) error stop 1

  !$acc parallel loop gang private(t)
  do j = 1, n
    call smooth(f%cells(:, j), m, t)
    res(j) = t - 2*m*j
  end do
  if (any(res /= m*(m + 1))) error stop 2

  !$acc parallel loop gang vector
  do j = 1, n
    t = j
    k = 0
    do while (t > 1)
      t = halved(t)
      k = k + 1
    end do
    if (mod(j, 2) == 0) goto 10
    k = square(k)
10  select case (mod(j, 3))
    case (0)
      res(j) = -k
    case default
      res(j) = k
    end select
  end do
  if (any(res([1, 2, 3, 1024, 1025, 2049]) /= [0, 1, -1, 10, 100, -121])) error stop 3

  !$acc parallel loop private(work, twin)
  do j = 1, n
    work = f%cells(:, j) - j
    where (work > 8)
      twin = halved(work)
    elsewhere
      twin = 0
    end where
    twin(2:) = twin(:m - 1)
    res(j) = sum(twin) + maxloc(work, 1) + sum(abs(pair(j))) - 2*j
  end do
  if (any(res /= 40 + m)) error stop 4

  ! The index is a module's variable, and the scalar comes back since it is declared.
  !$acc parallel loop
  do row_index = 1, n
    left(row_index) = row_index
    res(row_index) = 2*right(row_index)
  end do
  !$acc serial
  declared = res(n)
  counter = 7
  !$acc end serial
  !$acc update self(declared)
  if (declared /= 2*n .or. counter /= 0 .or. sum(res) /= n*(n + 1)) error stop 6

  total = 0
  !$acc kernels
  line(1) = 1
  do i = 2, n
    line(i) = line(i - 1) + 1
  end do
  do i = 1, n
    last = line(i)
    total = total + last
  end do
  res = line + last
  !$acc end kernels
  if (last /= n .or. total /= n*(n + 1)/2 .or. res(5) /= n + 5) error stop 7

  total = 0
  !$acc parallel copy(total)
  !$acc loop gang reduction(+:total)
  do i = 1, n
    total = total + offset_of(i)
  end do
  !$acc loop gang worker reduction(+:total)
  do i = 1, n
    block
      integer, allocatable :: own(:)
      own = [1, 1]
      total = total + size(own)
    end block
  end do
  !$acc end parallel
  if (total /= 3*n) error stop 8

  !$acc parallel loop gang private(t)
  do j = 1, n
    t = 0
    !$acc loop worker reduction(+:t)
    do i = 1, m
      !$acc loop vector
      do k = 1, i
        t = t + 1
      end do
    end do
    res(j) = t
  end do
  if (any(res /= m*(m + 1)/2)) error stop 9
contains
  integer function offset_of(position)
    !$acc routine seq
    integer, intent(in) :: position
    offset_of = ones(position)
  end function
end program
