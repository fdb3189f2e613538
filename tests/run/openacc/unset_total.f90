! flags: -fopenacc
! Public programs reduce into a variable of the main program that they never set.
program unset_total
  implicit none
  real(8) :: total
  integer :: i, j

  !$acc parallel loop collapse(2) reduction(+:total)
  do j = 1, 300
    do i = 1, 300
      total = total + mod(i + j, 2)
    end do
  end do
  if (total /= 45000) error stop
end program
