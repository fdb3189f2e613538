! An extent that does not fit 64 bits is a request that fails, and not one for an empty array.
program huge_extents
  implicit none
  real, allocatable :: a(:)
  integer(8) :: most
  integer :: status
  most = huge(most) - command_argument_count()
  allocate (a(0:most), stat=status)
  if (status == 0 .or. allocated(a)) error stop 1
  allocate (a(-most:most), stat=status)
  if (status == 0 .or. allocated(a)) error stop 2
  allocate (a(most - 3:most - 1))
  if (size(a) /= 3 .or. ubound(a, 1, 8) /= most - 1) error stop 3
end program
