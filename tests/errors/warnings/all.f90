! flags: -Wall -Wextra
subroutine all(used, idle) ! warning: the dummy argument `idle` is never used
  integer, parameter :: wide = 8
  integer, parameter :: spare = 1 ! warning: the named constant `spare` is never used
  real(wide) :: used
  real :: x, a(3), hosted
  real :: forgotten ! warning: the variable `forgotten` is never used
  integer :: i, j
  character(2) :: short = 'abc' ! warning: only 2 of these 3 characters are kept
  external :: declared
  x = used ! warning: converting real(8) to real(4) may change the value
  x = real(used) + 1
  x = 0.5d0
  x = 0.1d0 ! warning: may change the value
  i = x ! warning: converting real(4) to integer(4)
  i = 3/2 ! warning: this division of integers gives 1
  forall (j = 1:3) a(j) = i
  if (x == 1) call declared(short) ! warning: whether real values are equal
  call undeclared(a) ! warning: `undeclared` is called with an implicit interface
  call inner
contains
  subroutine inner
    hosted = 1
  end subroutine

  subroutine lonely ! warning: the procedure `lonely` is never used
  end subroutine
end subroutine
