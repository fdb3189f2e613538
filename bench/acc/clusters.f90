! K-means: a search for the nearest centre in each lane, and array reductions.
program clusters
  implicit none
  integer, parameter :: dp = kind(1d0), groups = 24
  real(dp), allocatable :: point(:, :)
  real(dp) :: centre(3, groups), total(3, groups), least, distance
  integer, allocatable :: nearest(:)
  integer :: members(groups), n, p, g, d, round

  n = 200000 + command_argument_count()
  point = reshape([(sin(0.7_dp*p + 1e-5_dp*p*mod(p, 7)), p=1, 3*n)], [3, n])
  centre = point(:, :groups)
  allocate (nearest(n))
  !$acc data copyin(point) create(nearest)
  do round = 1, 80
    !$acc parallel loop copyin(centre)
    !$omp parallel do private(least, distance)
    do p = 1, n
      least = huge(least)
      do g = 1, groups
        distance = sum((point(:, p) - centre(:, g))**2)
        if (distance < least) then
          least = distance
          nearest(p) = g
        end if
      end do
    end do
    total = 0; members = 0
    !$acc parallel loop reduction(+:total, members)
    !$omp parallel do reduction(+:total, members)
    do p = 1, n
      members(nearest(p)) = members(nearest(p)) + 1
      do d = 1, 3
        total(d, nearest(p)) = total(d, nearest(p)) + point(d, p)
      end do
    end do
    centre = total/spread(max(members, 1), 1, 3)
  end do
  !$acc end data
  print '(a, es14.5)', 'result', sum(centre**2)
end program
