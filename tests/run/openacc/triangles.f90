! flags: -fopenacc
! A loop whose bounds depend on an index further out cannot be joined with the loops around it.
program triangles
  implicit none
  integer :: marks(9, 9, 20, 9), total, i, j, k, l
  total = 0
  !$acc kernels
  do i = 1, 15
    do j = 2, 14
      do k = i + 1, 15
        total = total + j
      end do
    end do
  end do
  !$acc end kernels
  if (total /= 104*105) error stop 1

  marks = 0
  !$acc kernels
  do i = 1, 9
    do j = 1, 20
      do k = i, 9
        do l = 1, 9
          marks(l, k, j, i) = marks(l, k, j, i) + 1
        end do
      end do
    end do
  end do
  !$acc end kernels
  if (sum(marks) /= 45*180 .or. marks(1, 2, 1, 3) /= 0) error stop 2
end program
