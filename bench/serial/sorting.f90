! Sorting records by a procedure argument, with recursion on sections and array-valued merges.
module sorters
  implicit none
  type :: record
    integer :: key
    real :: weight
  end type
  abstract interface
    pure logical function ordering(a, b)
      import :: record
      type(record), intent(in) :: a, b
    end function
  end interface
contains
  pure logical function by_key(a, b)
    type(record), intent(in) :: a, b
    by_key = a%key < b%key
  end function

  recursive subroutine quicksort(list, precedes)
    type(record), intent(inout) :: list(:)
    procedure(ordering) :: precedes
    type(record) :: pivot
    integer :: low, high
    if (size(list) < 2) return
    pivot = list((size(list) + 1)/2)
    low = 1; high = size(list)
    do while (low <= high)
      do while (precedes(list(low), pivot)); low = low + 1; end do
      do while (precedes(pivot, list(high))); high = high - 1; end do
      if (low > high) exit
      list([low, high]) = list([high, low])
      low = low + 1; high = high - 1
    end do
    call quicksort(list(:high), precedes)
    call quicksort(list(low:), precedes)
  end subroutine

  recursive function partitioned(keys) result(sorted)
    integer, intent(in) :: keys(:)
    integer, allocatable :: sorted(:)
    if (size(keys) < 2) then
      sorted = keys
    else
      sorted = [partitioned(pack(keys, keys < keys(1))), pack(keys, keys == keys(1)), &
                partitioned(pack(keys, keys > keys(1)))]
    end if
  end function
end module

program sorting
  use sorters
  implicit none
  type(record), allocatable :: list(:)
  integer, allocatable :: keys(:)
  integer(8) :: state, total
  integer :: n, i, pass

  n = 100000 + command_argument_count()
  allocate (list(n))
  state = 1; total = 0
  do pass = 1, 8
    do i = 1, n
      state = mod(48271*state, 2147483647_8)
      list(i) = record(int(state/64), real(i))
    end do
    keys = partitioned(list%key)
    call quicksort(list, by_key)
    total = total + count(keys == list%key) + list(n/3)%key
  end do
  print '(a, i16)', 'result', total
end program
