! flags: -fopenacc
subroutine unset(a)
  real :: a(9)
  first = 1
  !$acc parallel loop private(first, second, third, k)  ! warning: `first` may be read before it is set
  do i = 1, 9
    second = first
    call define(third)
    do k = 1, 2
      a(i) = first + second + third + k
    end do
  end do
end subroutine
