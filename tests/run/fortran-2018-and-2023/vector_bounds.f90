! only Oxfort: gfortran 16 has no TYPEOF, RANK or vectors of bounds.
program vector_bounds
  implicit none
  real :: a(2, 0:3)
  real :: like(lbound(a):ubound(a))
  typeof(a), rank(2), allocatable :: later
  if (any(lbound(like) /= [1, 0]) .or. any(shape(like) /= [2, 4]) .or. rank(later) /= 2) error stop 1
  call shifted(a)
contains
  subroutine shifted(x)
    real, intent(in) :: x([5, -1]:)
    real :: work(0:shape(x))
    if (any(ubound(x) /= [6, 2]) .or. any(shape(work) /= [3, 5])) error stop 2
  end subroutine
end program
