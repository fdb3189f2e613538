! Shortest paths with a heap of records, on a graph of allocatable lists.
module graphs
  implicit none
  type :: arc
    integer :: to
    real :: cost
  end type
  type :: vertex
    type(arc), allocatable :: arcs(:)
  end type
  type :: heap
    type(arc), allocatable :: items(:)
    integer :: n = 0
  contains
    procedure :: push, pop
  end type
contains
  subroutine push(h, x)
    class(heap), intent(inout) :: h
    type(arc), intent(in) :: x
    integer :: i
    if (.not. allocated(h%items)) allocate (h%items(16))
    if (h%n == size(h%items)) h%items = [h%items, h%items]
    h%n = h%n + 1; i = h%n
    do while (i > 1)
      if (h%items(i/2)%cost <= x%cost) exit
      h%items(i) = h%items(i/2); i = i/2
    end do
    h%items(i) = x
  end subroutine
  type(arc) function pop(h)
    class(heap), intent(inout) :: h
    integer :: i, c
    pop = h%items(1); h%n = h%n - 1; i = 1
    do
      c = 2*i
      if (c > h%n) exit
      if (c < h%n) then
        if (h%items(c + 1)%cost < h%items(c)%cost) c = c + 1
      end if
      if (h%items(c)%cost >= h%items(h%n + 1)%cost) exit
      h%items(i) = h%items(c); i = c
    end do
    h%items(i) = h%items(h%n + 1)
  end function
end module
program paths
  use graphs
  implicit none
  type(vertex), allocatable :: g(:)
  real, allocatable :: d(:)
  type(heap) :: h
  type(arc) :: a
  integer :: n, i, k, s
  real(8) :: total
  n = 20000 + command_argument_count(); allocate (g(n), d(n)); total = 0
  do i = 1, n
    allocate (g(i)%arcs(0))
    do k = 1, 6
      g(i)%arcs = [g(i)%arcs, arc(1 + mod(i*(2*k + 1) + k*k*37, n), 1.0 + mod(i*k, 17))]
    end do
  end do
  do s = 1, 60
    d = huge(1.0); d(s) = 0; call h%push(arc(s, 0))
    do while (h%n > 0)
      a = h%pop()
      if (a%cost > d(a%to)) cycle
      do k = 1, size(g(a%to)%arcs)
        associate (e => g(a%to)%arcs(k))
          if (a%cost + e%cost < d(e%to)) then
            d(e%to) = a%cost + e%cost; call h%push(arc(e%to, d(e%to)))
          end if
        end associate
      end do
    end do
    total = total + sum(real(d, 8), d < 1e9)
  end do
  print '(a, es20.8)', 'result', total
end program
