! A small array result reaches its place, whatever the strides there and however the function returns.
program small_results
  implicit none
  real :: table(4, 6)
  table = 0
  table(2, :3) = triple(1.0)
  table(4:1:-3, ::2) = pairs(.true.)
  table(2:3, 4:) = pairs(.false.)
  if (any(table(2, :3) /= [1, 2, 3]) .or. table(4, 5) /= 5 .or. table(1, 1) /= 2) error stop 1
  if (table(3, 6) /= -6 .or. sum(table) /= 6) error stop 2
contains
  function triple(x)
    real, intent(in) :: x
    real :: triple(0:2)
    triple = [x, 2*x, 3*x]
  end function

  function pairs(returns_early)
    logical, intent(in) :: returns_early
    real :: pairs(2, 3)
    pairs = reshape([1, 2, 3, 4, 5, 6], [2, 3])
    if (returns_early) return
    pairs = -pairs
  end function
end program
