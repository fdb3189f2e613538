! An array result goes straight to its variable only where the function cannot tell.
program results_in_place
  implicit none
  integer :: seen(3), table(0:2, 2), other(3)

  seen = [1, 2, 3]; other = [4, 5, 6]; table = 0
  table(:, 2) = reversed(other)
  table(1, :) = reversed(other(:2))
  if (any([table] /= [0, 5, 0, 6, 4, 4])) error stop 1
  other = reversed(other)
  seen = reversed_host()
  if (any(other /= [6, 5, 4])) error stop 2
  if (any(seen /= [3, 2, 1])) error stop 3 ! only Oxfort: gfortran defines `seen` too early (10.2.1.3)
contains
  function reversed(x) result(y)
    integer, intent(in) :: x(:)
    integer :: y(size(x)), i
    do i = 1, size(x)
      y(i) = x(size(x) + 1 - i)
    end do
  end function

  function reversed_host() result(y)
    integer :: y(3), i
    do i = 1, 3
      y(i) = seen(4 - i)
    end do
  end function
end program
