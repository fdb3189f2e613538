! Short-range forces with neighbour lists, on a vector type with defined operators.
module vectors
  implicit none
  integer, parameter :: dp = kind(1d0)
  type :: vector
    real(dp) :: x(3) = 0
  end type
  type :: particle
    type(vector) :: position, velocity
    integer, allocatable :: neighbours(:)
  end type
  interface operator(+)
    module procedure plus
  end interface
  interface operator(-)
    module procedure minus
  end interface
  interface operator(*)
    module procedure scaled
  end interface
contains
  elemental type(vector) function plus(a, b)
    type(vector), intent(in) :: a, b
    plus%x = a%x + b%x
  end function

  elemental type(vector) function minus(a, b)
    type(vector), intent(in) :: a, b
    minus%x = a%x - b%x
  end function

  elemental type(vector) function scaled(s, a)
    real(dp), intent(in) :: s
    type(vector), intent(in) :: a
    scaled%x = s*a%x
  end function
end module

program particles
  use vectors
  implicit none
  real(dp), parameter :: dt = 1e-3_dp
  type(particle), allocatable :: p(:)
  type(vector) :: gap, force
  real(dp) :: r2
  integer :: n, i, j, k, step

  n = 1000 + command_argument_count()
  allocate (p(n))
  do i = 1, n
    p(i)%position = vector(1.1_dp*[mod(i, 10), mod(i/10, 10), i/100] + 0.02_dp*sin([1, 2, 3]*real(i, dp)))
  end do
  do step = 0, 599
    do i = 1, merge(n, 0, mod(step, 50) == 0)
      p(i)%neighbours = [integer ::]
      do j = 1, n
        if (j /= i .and. norm2(p(i)%position%x - p(j)%position%x) < 2.5_dp) p(i)%neighbours = [p(i)%neighbours, j]
      end do
    end do
    do i = 1, n
      force = vector()
      do k = 1, size(p(i)%neighbours)
        gap = p(i)%position - p(p(i)%neighbours(k))%position
        r2 = 1/sum(gap%x**2)
        force = force + (24*r2**4*(2*r2**3 - 1))*gap
      end do
      p(i)%velocity = p(i)%velocity + dt*force
    end do
    p%position = p%position + dt*p%velocity
  end do
  print '(a, es24.15)', 'result', sum([(sum(p(i)%velocity%x**2), i=1, n)])
end program
