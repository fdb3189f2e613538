program main
  use shapes
  use discs
  type(square) :: tile
  type(ring) :: band
  integer(8) :: k
  namelist /input/ steps
  tile = square()
  tile = tile + tile
  total = 0.5 + sum([(k, k=1, 3)])
  call band%disc%show()
  print *, total, tile%side, kind([(k, k=1, 1)])
  call report()
end program main
