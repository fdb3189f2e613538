! flags: -fwrapv -fno-range-check
program overflow
  implicit none
  integer, parameter :: lowest = -2147483648, wrapped = huge(0) + 2
  integer(1), parameter :: byte = 200
  real, parameter :: endless = 1.0/0.0, nothing = 0.0/0.0
  integer, volatile :: most = huge(0)
  integer :: copy

  if (lowest + 1 /= -huge(0) .or. byte /= -56) error stop 1
  if (wrapped /= -huge(0)) error stop 2 ! only Oxfort: gfortran folds with no limit on the bits
  if (endless <= huge(0.0) .or. nothing == nothing) error stop 3
  copy = most
  if (copy + 1 > copy .or. copy*2/2 /= -1 .or. -(copy + 1) > 0) error stop 4
end program
