! A land model in array syntax: buckets of water, with masks for snow, runoff and drought.
module land
  implicit none
  type :: surface
    real, allocatable :: water(:, :), snow(:, :), runoff(:, :)
  end type
contains
  elemental real function evaporation(temperature, water)
    real, intent(in) :: temperature, water
    evaporation = 0.1*exp(0.06*temperature)*min(1.0, water/100)
  end function

  subroutine advance(ground, rain, temperature)
    type(surface), intent(inout) :: ground
    real, intent(in) :: rain(:, :), temperature(:, :)
    real :: melt(size(rain, 1), size(rain, 2))
    melt = min(ground%snow, 0.5*max(temperature, 0.0))
    where (temperature < 0)
      ground%snow = ground%snow + rain
    elsewhere
      ground%snow = ground%snow - melt
      ground%water = ground%water + rain + melt - evaporation(temperature, ground%water)
    end where
    where (ground%water > 150)
      ground%runoff = ground%runoff + ground%water - 150
      ground%water = 150
    end where
  end subroutine
end module

program soil
  use land
  implicit none
  type(surface) :: ground
  real, allocatable :: climate(:, :), wetness(:, :)
  integer :: n, i, j, day

  n = 120 + command_argument_count()
  climate = reshape([((20 - 0.25*j + 4*sin(0.2*i), i=1, n), j=1, n)], [n, n])
  wetness = 1 + cos(climate)
  allocate (ground%water(n, n), ground%snow(n, n), ground%runoff(n, n), source=0.0)
  do day = 1, 3650
    call advance(ground, wetness*mod(day, 3), climate + 12*sin(0.0172*day))
  end do
  print '(a, es12.3)', 'result', sum(real(ground%runoff, kind(1d0)))
end program
