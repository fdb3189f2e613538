! Writes comma-separated records into strings, splits them again, and totals them by station.
program records
  implicit none
  type :: station
    character(:), allocatable :: name
    real(kind(1d0)) :: total = 0
  end type
  type(station), allocatable :: stations(:)
  character(60) :: line
  character(:), allocatable :: name
  real(kind(1d0)) :: value
  integer :: i, comma, day, at

  allocate (stations(0))
  do i = 1, 150000 + command_argument_count()
    write (line, '(a, i0, ",", i0, ",", f0.2)') 'station', mod(i*17, 41), mod(i, 365), mod(i*31, 4001)/100.0d0
    comma = index(line, ',')
    name = line(:comma - 1)
    read (line(comma + 1:), *) day, value
    do at = 1, size(stations)
      if (stations(at)%name == name) exit
    end do
    if (at > size(stations)) stations = [stations, station(name)]
    stations(at)%total = stations(at)%total + day*value
  end do
  print '(a, es24.15)', 'result', maxval(stations%total)
end program
