! flags: -std=f2018
subroutine step(x, any_rank)
  implicit none (type, external)
  real*8 :: x ! error: a type with a size in bytes is not part of Fortran 2018
  type(*) :: any_rank(..)
  integer i /1/ ! error: an initial value between slashes is not part of Fortran 2018
  if (x) 1, 1, 1 ! error: the arithmetic IF is not part of Fortran 2018
1 x = (i > 0 ? 1d0 : 2d0) ! error: a conditional expression is not part of Fortran 2018
  do concurrent (i = 1:2) shared(x)
  end do
  do concurrent (i = 1:2) reduce(+:x) ! error: REDUCE locality is not part of Fortran 2018
    x = x + i
  end do
end subroutine
