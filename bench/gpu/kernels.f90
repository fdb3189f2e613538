! The three kernels that `baseline.cu` has in CUDA C, and an empty launch. The argument is the side of the grid.
! Each line gives the seconds for one run, the best of several rounds, and a number that checks the result.
program kernels
  use openacc
  implicit none
  integer, parameter :: dp = kind(1d0), rounds = 5, repeats = 20, launches = 2000
  real(dp), allocatable :: a(:), b(:), c(:)
  real(dp) :: total
  character(20) :: argument
  integer :: side, n, i

  call get_command_argument(1, argument)
  side = 8192
  if (argument /= '') read (argument, *) side
  n = side**2
  allocate (a(n), b(n), c(n))
  !$acc data create(a, b, c)
  !$acc parallel loop
  do i = 1, n
    a(i) = 0
    b(i) = mod(i, 3)
    c(i) = mod(i, 5)
  end do
  call measure('copy', repeats)
  call measure('stencil', repeats)
  call measure('triad', repeats)
  call measure('reduction', repeats)
  call measure('launch', launches)
  !$acc end data
contains
  subroutine measure(name, count)
    character(*), intent(in) :: name
    integer, intent(in) :: count
    integer(8) :: start, finish, rate, best
    integer :: round, run

    best = huge(best)
    do round = 1, rounds
      call system_clock(start, rate)
      do run = 1, count
        select case (name)
        case ('copy'); call acc_memcpy_device_async(acc_deviceptr(a), acc_deviceptr(b), 8_8*n, 1)
        case ('stencil'); call stencil(a, b, side)
        case ('triad'); call triad(a, b, c, n)
        case ('reduction'); call dot(a, b, n, total)
        case ('launch')
          !$acc serial async(1)
          !$acc end serial
        end select
      end do
      !$acc wait(1)
      call system_clock(finish)
      best = min(best, finish - start)
    end do
    call dot(a, b, n, total)
    print '(a, 2es24.15)', name, real(best, dp)/rate/count, total
  end subroutine

  subroutine triad(x, y, z, length)
    integer, value :: length
    real(dp) :: x(length), y(length), z(length)
    integer :: i
    !$acc parallel loop present(x, y, z) async(1)
    do i = 1, length
      x(i) = y(i) + 3*z(i)
    end do
  end subroutine

  subroutine stencil(v, u, m)
    integer, value :: m
    real(dp) :: v(m, m), u(m, m)
    integer :: i, j
    !$acc parallel loop collapse(2) present(u, v) async(1)
    do j = 2, m - 1
      do i = 2, m - 1
        v(i, j) = 0.25_dp*(u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
      end do
    end do
  end subroutine

  subroutine dot(x, y, length, result)
    integer, value :: length
    real(dp) :: x(length), y(length), result
    integer :: i
    result = 0
    !$acc parallel loop present(x, y) reduction(+:result)
    do i = 1, length
      result = result + x(i)*y(i)
    end do
  end subroutine
end program
