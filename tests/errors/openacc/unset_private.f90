! flags: -fopenacc
subroutine unset(a)
  real :: a(9)
  first = 1
  !$acc parallel loop private(first, second, third, k)
  do i = 1, 9
    second = first  ! warning: the private `first` is read before it is set
    call define(third)
    do k = 1, 2
      a(i) = first + second + third + k
    end do
  end do
end subroutine
