! Gauss-Seidel sweeps and assembly through index arrays, with pointer components.
module meshes
  implicit none
  integer, parameter :: dp = kind(1d0)
  type :: matrix
    integer, pointer :: first(:), column(:)
    real(dp), pointer :: value(:), diagonal(:)
  end type
contains
  subroutine sweep(a, b, x)
    type(matrix), intent(in) :: a
    real(dp), intent(in) :: b(:)
    real(dp), intent(inout) :: x(:)
    integer :: row
    do row = 1, size(x)
      associate (low => a%first(row), high => a%first(row + 1) - 1)
        x(row) = (b(row) - dot_product(a%value(low:high), x(a%column(low:high))))/a%diagonal(row)
      end associate
    end do
  end subroutine

  subroutine assemble(corners, x, b)
    integer, intent(in) :: corners(:, :)
    real(dp), intent(in) :: x(:)
    real(dp), intent(out) :: b(:)
    integer :: cell
    b = 1
    do cell = 1, size(corners, 2)
      b(corners(:, cell)) = b(corners(:, cell)) + 0.01_dp*sum(x(corners(:, cell)))
    end do
  end subroutine
end module

program sparse_solver
  use meshes
  implicit none
  type(matrix) :: a
  integer, allocatable :: corners(:, :)
  real(dp), allocatable :: x(:), b(:)
  integer :: n, i, k, pass

  n = 20000 + command_argument_count()
  allocate (a%first(n + 1), a%column(6*n), a%value(6*n), a%diagonal(n), corners(4, n), b(n))
  a%first = [(1 + 6*i, i=0, n)]
  a%column = [((1 + modulo(i + 37*k**3, n), k=1, 6), i=1, n)]
  a%value = -1
  a%diagonal = 8
  corners = reshape([((1 + modulo(i + 11*k**2, n), k=1, 4), i=1, n)], [4, n])
  x = [(cos(real(i, dp)), i=1, n)]
  do pass = 1, 600
    call assemble(corners, x, b)
    call sweep(a, b, x)
  end do
  print '(a, es24.15)', 'result', sum(x)
end program
