! A histogram of the distances between points, by atomic updates.
program pairs
  implicit none
  real, allocatable :: x(:), y(:), z(:)
  integer :: bins(0:199), n, i, j, b
  real :: dx, dy, dz, r
  n = 9000 + command_argument_count()
  x = [(mod(i*0.618034, 1.0), i=1, n)]; y = [(mod(i*0.754877, 1.0), i=1, n)]; z = [(mod(i*0.569840, 1.0), i=1, n)]; bins = 0
  !$acc parallel loop gang copy(bins)
  !$omp parallel do private(dx, dy, dz, r, b) reduction(+:bins) schedule(dynamic, 16)
  do i = 1, n
    !$acc loop vector
    do j = i + 1, n
      dx = x(i) - x(j); dy = y(i) - y(j); dz = z(i) - z(j)
      dx = dx - nint(dx); dy = dy - nint(dy); dz = dz - anint(dz)
      r = sqrt(dx*dx + dy*dy + dz*dz)
      if (r < 0.5) then
        b = int(400*r)
        !$acc atomic update
        bins(b) = bins(b) + 1
      end if
    end do
  end do
  print '(a, i16)', 'result', sum(bins)/1000
end program
