! Heat spreads over a square plate whose edges are held at zero.
!
! The plate starts with one half sine wave in each direction. Each step of the scheme multiplies that shape by a
! known factor, so the program can check its own answer.
!
!     oxfort run examples/heat.f90
program heat
  use iso_fortran_env, only: int64, real64
  implicit none
  integer, parameter :: n = 1000, steps = 1000
  real(real64), parameter :: pi = acos(-1.0_real64), h = pi / (n + 1), rate = 0.2_real64
  real(real64), allocatable :: old(:, :), new(:, :)
  real(real64) :: before, after, exact
  integer(int64) :: start, finish, ticks
  integer :: i, j, step

  allocate (old(0:n + 1, 0:n + 1), new(0:n + 1, 0:n + 1), source=0.0_real64)
  call system_clock(start, ticks)

  !$acc data copyin(old, new)
  !$acc parallel loop collapse(2)
  do j = 1, n
    do i = 1, n
      old(i, j) = sin(i * h) * sin(j * h)
    end do
  end do

  before = total(old)
  do step = 1, steps, 2
    call advance(old, new)
    call advance(new, old)
  end do
  after = total(old)
  !$acc end data

  call system_clock(finish)
  exact = (1 - 8 * rate * sin(h / 2)**2)**steps
  print '(i0, " steps on ", i0, " by ", i0, " cells took", f7.3, " s")', steps, n, n, real(finish - start) / ticks
  print '("heat left:", f13.10, "   exact:", f13.10)', after / before, exact
  if (abs(after / before - exact) > 1e-9_real64) error stop 'the answer is wrong'

contains

  subroutine advance(from, to)
    real(real64), intent(in) :: from(0:n + 1, 0:n + 1)
    real(real64), intent(inout) :: to(0:n + 1, 0:n + 1)
    integer :: i, j

    !$acc parallel loop collapse(2) present(from, to)
    do j = 1, n
      do i = 1, n
        to(i, j) = from(i, j) + rate * (from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1) - 4 * from(i, j))
      end do
    end do
  end subroutine advance

  real(real64) function total(plate)
    real(real64), intent(in) :: plate(0:n + 1, 0:n + 1)
    integer :: i, j

    total = 0
    !$acc parallel loop collapse(2) present(plate) reduction(+:total)
    do j = 1, n
      do i = 1, n
        total = total + plate(i, j)
      end do
    end do
  end function total

end program heat
