! A `kernels` region passes expressions to a function: their temporaries belong to the device.
module mirror
  implicit none
contains
  pure function reversed(x, shift)
    !$acc routine seq
    real(8), intent(in) :: x(:), shift
    real(8) :: reversed(size(x))
    reversed = x(size(x):1:-1) + shift
  end function
end module

program kernels_arguments
  use mirror
  implicit none
  integer :: a(55), i
  a = [(i, i=1, 55)]
  !$acc kernels
  a(:) = nint(reversed(real(a, 8), a(1) + 1d0))
  !$acc end kernels
  if (a(1) /= 57 .or. a(55) /= 3) error stop
  print '(a)', 'ok'
end program
