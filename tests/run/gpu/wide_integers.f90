! flags: -acc=gpu-sim
! A GPU has no instructions and no library for integers of 128 bits.
program wide_integers
  implicit none
  integer(16) :: h(3)
  real(8) :: x(3)
  integer :: i

  h = [2_16**100, -3_16**50, 7_16]
  !$acc parallel loop copyout(x)
  do i = 1, 3
    x(i) = real(h(i), 8)
    h(i) = h(i)/(i + 1) + int(2d0**70*i, 16)
  end do
  if (any(x /= real([2_16**100, -3_16**50, 7_16], 8))) error stop 1
  if (any(h /= [2_16**99, -3_16**49, 1_16] + 2_16**70*[1, 2, 3])) error stop 2
end program
