submodule(geometry) body
  implicit none
contains
  module procedure squares
    integer :: i, total
    total = 0
    !$acc parallel loop reduction(+:total)
    do i = 1, n
      total = total + i*i
    end do
    squares = total
  end procedure
end submodule
