! Rays among spheres, with small vectors as function results.
module geometry
  implicit none
  type :: sphere
    real :: centre(3), radius, colour(3)
  end type
contains
  pure function unit(v)
    real, intent(in) :: v(:)
    real :: unit(size(v))
    unit = v/sqrt(sum(v**2))
  end function
  recursive function trace(scene, o, d, depth) result(c)
    type(sphere), intent(in) :: scene(:)
    real, intent(in) :: o(3), d(3)
    integer, intent(in) :: depth
    real :: c(3), t, b, q, p(3), nrm(3)
    integer :: k, hit
    t = huge(t); hit = 0
    do k = 1, size(scene)
      p = scene(k)%centre - o; b = dot_product(p, d); q = b*b - dot_product(p, p) + scene(k)%radius**2
      if (q < 0) cycle
      b = b - sqrt(q)
      if (b > 1e-2 .and. b < t) then
        t = b; hit = k
      end if
    end do
    c = 0.1
    if (hit == 0) return
    p = o + t*d; nrm = unit(p - scene(hit)%centre)
    c = scene(hit)%colour*max(0.0, dot_product(nrm, unit([1.0, 1.0, -1.0])))
    if (depth < 3) c = c + 0.4*trace(scene, p, d - 2*dot_product(d, nrm)*nrm, depth + 1)
  end function
end module
program rays
  use geometry
  implicit none
  type(sphere), allocatable :: scene(:)
  real(8) :: total
  integer :: i, j, n
  n = 1000 + command_argument_count(); total = 0
  scene = [(sphere([3*sin(1.0*i), 3*cos(2.0*i), 8 + sin(3.0*i)], 0.7, abs(sin(i*[1.0, 2.0, 3.0]))), i=1, 24)]
  do j = 1, n
    do i = 1, n
      total = total + sum(trace(scene, [0.0, 0.0, 0.0], unit([real(i)/n - 0.5, real(j)/n - 0.5, 1.0]), 0))
    end do
  end do
  print '(a, es20.3)', 'result', total
end program
