! Array intrinsics and statements, on small and on large arrays.
include 'timing.inc'
module fields
  implicit none
  type :: point
    real(8) :: x, y, z
    integer :: tag
  end type
  real(8), allocatable :: a(:, :), b(:, :), c(:, :), x(:), y(:), v(:), grown(:)
  real, allocatable :: f(:), g(:), fa(:, :), fb(:, :)
  complex(8), allocatable :: z(:), w(:), za(:, :), zb(:, :)
  integer, allocatable :: k(:), j(:), order(:), ka(:, :), kb(:, :), places(:)
  logical, allocatable :: mask(:), masks(:, :)
  type(point), allocatable :: p(:), q(:)
  real(8), pointer :: px(:), py(:)
  real(8) :: s
  integer :: m, n, found, at(2)
  logical :: truth
contains
  function doubled(u)
    real(8), intent(in) :: u(:)
    real(8) :: doubled(size(u))
    doubled = 2*u
  end function

  elemental real(8) function limited(u)
    real(8), intent(in) :: u
    limited = max(0d0, min(2*u, (1 + u)/2, 2d0))
  end function

  subroutine clear(u, count)
    integer, intent(in) :: count
    real(8), intent(inout) :: u(count)
    u(count) = 0
  end subroutine
end module

program arrays
  use fields
  use timing
  implicit none
  integer :: size_, i

  do size_ = 1, 2
    n = merge(4, 200, size_ == 1); m = n*n
    suffix = trim(merge('.small', '.large', size_ == 1))
    x = [(1.5d0 + sin(1d0*i*i), i=1, m)]; y = x; f = x; g = f; z = cmplx(x, 1, 8); w = z
    a = reshape(x, [n, n]); b = a; c = a; fa = a; fb = a; za = a; zb = a; ka = 9*a; kb = ka; v = a(:, 1)
    k = 1000*x; j = k; order = [(1 + mod(7*i, m), i=1, m)]; mask = x > 1.5d0; masks = a > 1.5d0; places = ka(:, 1)
    p = [(point(i, i, i, i), i=1, m)]; q = p
    allocate (px(m), py(m), source=x)
    do while (again('sum')); s = sum(x); end do
    do while (again('sum_mask')); s = sum(x, mask); end do
    do while (again('sum_dim1')); v = sum(a, 1); end do
    do while (again('sum_dim2')); v = sum(a, 2); end do
    do while (again('sum_complex')); w(1) = sum(z); end do
    do while (again('product')); found = product(k - j); end do
    do while (again('maxval')); s = maxval(x); end do
    do while (again('maxval_dim')); v = maxval(a, 2); end do
    do while (again('minval_mask')); s = minval(x, mask); end do
    do while (again('maxloc')); found = maxloc(x, 1); end do
    do while (again('maxloc_2d')); at = maxloc(abs(a)); end do
    do while (again('minloc_integer')); found = minloc(k, 1); end do
    do while (again('minloc_dim')); places = minloc(a, 2); end do
    do while (again('findloc')); found = findloc(k, -1, 1); end do
    do while (again('count')); found = count(x > 1); end do
    do while (again('any')); truth = any(x < 0); end do
    do while (again('all')); truth = all(k == j); end do
    do while (again('iany')); found = iany(k); end do
    do while (again('dot_product')); s = dot_product(x, y); end do
    do while (again('dot_complex')); w(1) = dot_product(z, z); end do
    do while (again('norm2')); s = norm2(x); end do
    do while (again('matmul')); c = matmul(a, b); end do
    do while (again('matmul_single')); fb = matmul(fa, fa); end do
    do while (again('matmul_transposed')); c = matmul(transpose(a), b); end do
    do while (again('matmul_complex')); zb = matmul(za, za); end do
    do while (again('matmul_integer')); kb = matmul(ka, ka); end do
    do while (again('matrix_vector')); v = matmul(a, x(:n)); end do
    do while (again('vector_matrix')); v = matmul(x(:n), a); end do
    do while (again('transpose')); c = transpose(a); end do
    do while (again('reshape')); c = reshape(x, [n, n]); end do
    do while (again('reshape_order')); c = reshape(x, [n, n], order=[2, 1]); end do
    do while (again('spread')); c = spread(x(:n), 1, n); end do
    do while (again('cshift')); y = cshift(x, 1); end do
    do while (again('cshift_in_place')); c = cshift(c, -1, 2); end do
    do while (again('eoshift')); c = eoshift(a, 1, dim=1); end do
    do while (again('pack')); grown = pack(x, mask); end do
    do while (again('unpack')); y = unpack(x, mask, 0d0); end do
    do while (again('merge')); y = merge(x, 0d0, mask); end do
    do while (again('transfer')); j = transfer(f, j); end do
    do while (again('where')); where (x > 1.5d0) y = sqrt(x); end do
    do while (again('elsewhere')); where (x > 1.5d0); y = 1/x; elsewhere; y = x; end where; end do
    do while (again('forall')); forall(i=2:m) y(i) = y(i - 1); end do
    do while (again('constructor')); y = [(0.5d0*i, i=1, m)]; end do
    do while (again('append')); grown = [x, s]; end do
    do while (again('copy')); c = a; end do
    do while (again('zero')); c = 0; end do
    do while (again('row')); c(2, :) = a(1, :) + a(3, :); end do
    do while (again('reverse')); y = y(m:1:-1); end do
    do while (again('gather')); y = x(order); end do
    do while (again('scatter')); y(order) = x; end do
    do while (again('pointers')); px = px + 0*py; end do
    do while (again('components')); p%x = q%y + q%z; end do
    do while (again('structures')); p = q; end do
    do while (again('array_result')); y = doubled(x) + x; end do
    do while (again('elemental')); y = limited(x); end do
    do while (again('copy_in_out')); call clear(c(1, :), n); end do
    do while (again('allocate')); deallocate (grown); allocate (grown(m)); end do
    do while (again('random_number')); call random_number(y); end do
    do while (again('sqrt')); y = sqrt(x); end do
    do while (again('exp')); y = exp(x); end do
    do while (again('log')); y = log(x); end do
    do while (again('power')); y = x**1.7d0; end do
    do while (again('power_integer')); y = x**n; end do
    do while (again('sin_cos')); y = sin(x)*cos(x); end do
    do while (again('tanh')); y = tanh(x); end do
    do while (again('atan2')); y = atan2(x, s); end do
    do while (again('erf')); y = erf(x); end do
    do while (again('exp_single')); g = exp(f); end do
    do while (again('sin_single')); g = sin(f); end do
    do while (again('mod_real')); y = mod(x, 0.3d0); end do
    do while (again('modulo_integer')); j = modulo(k, n); end do
    do while (again('nint')); j = nint(x); end do
    do while (again('floor')); j = floor(x); end do
    do while (again('sign')); y = sign(x, x - 1); end do
    do while (again('bits')); j = ishftc(ieor(k, ishft(k, -3)), 5) + popcnt(k); end do
    do while (again('complex_product')); w = z*z + z; end do
    do while (again('complex_quotient')); w = 1/z; end do
    do while (again('complex_abs')); y = abs(z); end do
    do while (again('complex_exp')); w = exp(z); end do
    do while (again('complex_sqrt')); w = sqrt(z); end do
  end do
end program
