! Escape times: each point iterates until its own test fails, in a routine.
module escape
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  pure integer function steps(cx, cy, most)
    !$acc routine seq
    real(dp), intent(in) :: cx, cy
    integer, intent(in) :: most
    real(dp) :: x, y, next
    x = 0; y = 0; steps = 0
    do while (x*x + y*y <= 4 .and. steps < most)
      next = x*x - y*y + cx
      y = 2*x*y + cy
      x = next
      steps = steps + 1
    end do
  end function
end module

program fractal
  use escape
  implicit none
  integer, allocatable :: image(:, :)
  integer :: n, i, j

  n = 1400 + command_argument_count()
  allocate (image(n, n))
  !$acc parallel loop collapse(2) copyout(image)
  !$omp parallel do schedule(dynamic)
  do j = 1, n
    do i = 1, n
      image(i, j) = steps(-2 + 2.6_dp*i/n, -1.1_dp + 2.2_dp*j/n, 400)
    end do
  end do
  print '(a, es12.3)', 'result', real(sum(int(image, 8)))
end program
