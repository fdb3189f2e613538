! Page ranks on a graph whose nodes have uneven numbers of links.
program ranking
  implicit none
  real, allocatable :: rank(:), share(:)
  integer, allocatable :: first(:), source(:), degree(:)
  real :: inflow, change
  integer :: n, node, link, round

  n = 100000 + command_argument_count()
  allocate (first(n + 1), degree(n), source=1)
  do node = 1, n
    first(node + 1) = first(node) + 2 + mod(node*7, 23)
  end do
  source = [(1 + int(mod(int(link, 8)**2 + link, int(n, 8))), link=1, first(n + 1) - 1)]
  do link = 1, size(source)
    degree(source(link)) = degree(source(link)) + 1
  end do
  allocate (rank(n), share(n), source=1.0)
  !$acc data copy(rank) copyin(first, source, degree) create(share)
  do round = 1, 200
    !$acc parallel loop
    !$omp parallel do
    do node = 1, n
      share(node) = rank(node)/degree(node)
    end do
    change = 0
    !$acc parallel loop reduction(max:change)
    !$omp parallel do reduction(max:change) private(inflow)
    do node = 1, n
      inflow = 0
      do link = first(node), first(node + 1) - 1
        inflow = inflow + share(source(link))
      end do
      change = max(change, abs(0.15 + 0.85*inflow - rank(node)))
      rank(node) = 0.15 + 0.85*inflow
    end do
  end do
  !$acc end data
  print '(a, es12.3)', 'result', sum(real(rank, kind(1d0))**2) + change
end program
