! only Oxfort: gfortran 16 has no `.nil.`.
program conditional_intrinsics
  implicit none
  integer :: values(4) = [4, 1, 3, 2], i
  real :: first = -1, second = -1
  do i = 0, 1
    if (sum(values, mask=(i == 0 ? .nil. : values > 2)) /= 10 - 3*i) error stop 1
    if (max(1, 2, (i == 1 ? 9 : .nil.)) /= 2 + 7*i) error stop 2
  end do
  call random_number((i == 2 ? second : first))
  if (first /= -1 .or. second < 0) error stop 3
end program
