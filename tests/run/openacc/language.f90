! flags: -fopenacc
! The features of the language that make sense on a device, each inside a compute region.
module parts
  implicit none
  enum, bind(c)
    enumerator :: red, green
  end enum
  type :: point(k)
    integer, kind :: k = 4
    real(k) :: x = 1, y = 2
  end type
  type :: counter
    integer :: value = 0
  contains
    procedure, non_overridable :: raised
  end type
  interface operator(.cross.)
    module procedure cross
  end interface
contains
  pure real(8) function cross(a, b)
    !$acc routine seq
    type(point(8)), intent(in) :: a, b
    cross = a%x*b%y - a%y*b%x
  end function

  pure integer function raised(self, by)
    !$acc routine seq
    class(counter), intent(in) :: self
    integer, intent(in), optional :: by
    raised = self%value + 1
    if (present(by)) raised = self%value + by
  end function

  elemental integer function squared(n)
    !$acc routine seq
    integer, intent(in) :: n
    squared = n*n
  end function

  integer function total(values)
    !$acc routine seq
    integer, intent(in) :: values(..)
    total = -1
    select rank (values)
    rank (0)
      total = values
    rank (1)
      total = sum(values)
    end select
  end function

  subroutine sort_out(n, *)
    !$acc routine seq
    integer, intent(in) :: n
    if (mod(n, 2) == 0) return 1
  end subroutine
end module

program language
  use parts
  implicit none
  integer, parameter :: n = 8, checks = 12
  integer :: found(checks, n), wanted(checks, n), i, j, k, twice
  twice(k) = 2*k

  !$acc parallel loop gang vector copyout(found)
  do i = 1, n
    block
      integer, target :: row(4)
      integer, pointer :: square(:, :)
      type(point(8)) :: p
      type(counter) :: c
      character(kind=4, len=2) :: wide

      p%x = i
      found(1, i) = nint(p .cross. point(8)(3, 1))
      c = counter(i)
      found(2, i) = c%raised() + c%raised(by=10)
      row = squared([(j + i, j=0, 3)])
      found(3, i) = total(row) + total(i)
      where (mod(row, 2) == 0)
        row = 0
      elsewhere
        row = 1
      end where
      forall (j=2:4) row(j) = row(j - 1)
      found(4, i) = dot_product(row, [1, 2, 4, 8])
      row([4, 3, 2, 1]) = [1, 2, 3, 4]*i
      square(1:2, 1:2) => row
      found(5, i) = square(1, 2)
      associate (tail => row(2:), shifted => i + 1)
        found(6, i) = tail(1) + shifted
      end associate
      found(7, i) = (i > 4 ? twice(i) : -i)
      wide = char(959 + i, 4)
      found(8, i) = ichar(wide(1:1)) + len_trim(wide)
      select case (mod(i, 2))
      case (red)
        found(9, i) = 10
      case (green)
        found(9, i) = 20
      end select
      found(10, i) = 0
      call sort_out(i, *10)
      found(10, i) = 1
10    search: block
        do concurrent (j=1:4) local(k)
          k = j*j
          row(j) = k
        end do
        found(11, i) = findloc(row, i, 1)
        if (found(11, i) > 0) exit search
        found(11, i) = -1
      end block search
      found(12, i) = transfer(transfer(i, 'abcd'), 0) + int(shiftr(int(i, 16)*2_16**70, 70))
    end block
  end do

  do i = 1, n
    wanted(:, i) = [i - 6, 2*i + 11, 4*i*i + 13*i + 14, merge(11, 4, mod(i, 2) == 1), 2*i, 4*i + 1, merge(2*i, -i, i > 4), &
                    960 + i, 10 + 10*mod(i, 2), mod(i, 2), merge(1, merge(2, -1, i == 4), i == 1), 2*i]
  end do
  do j = 1, checks
    if (any(found(j, :) /= wanted(j, :))) error stop j
  end do
end program
