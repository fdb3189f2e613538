! Gravity by a tree of cells, with pointers and recursion.
module trees
  implicit none
  integer, parameter :: dp = kind(1d0)
  type :: link
    type(cell), pointer :: to => null()
  end type
  type :: cell
    real(dp) :: middle(2), side, mass = 0, centre(2) = 0
    type(link) :: quarters(0:3) = link()
  end type
contains
  recursive subroutine insert(tree, place)
    type(cell), intent(inout) :: tree
    real(dp), intent(in) :: place(2)
    if (tree%mass == 1) call hand_down(tree%centre)
    if (tree%mass >= 1) call hand_down(place)
    tree%centre = (tree%mass*tree%centre + place)/(tree%mass + 1)
    tree%mass = tree%mass + 1
  contains
    recursive subroutine hand_down(point)
      real(dp), intent(in) :: point(2)
      integer :: which
      which = sum(merge([1, 2], 0, point > tree%middle))
      if (.not. associated(tree%quarters(which)%to)) &
        allocate (tree%quarters(which)%to, source=cell(tree%middle + sign(tree%side/4, point - tree%middle), tree%side/2))
      call insert(tree%quarters(which)%to, point)
    end subroutine
  end subroutine

  recursive function pull(tree, place) result(force)
    type(cell), intent(in) :: tree
    real(dp), intent(in) :: place(2)
    real(dp) :: force(2), distance
    integer :: which
    distance = norm2(tree%centre - place) + 1e-3_dp
    if (tree%mass == 1 .or. tree%side < 0.6_dp*distance) then
      force = tree%mass*(tree%centre - place)/distance**3
      return
    end if
    force = 0
    do which = 0, 3
      if (associated(tree%quarters(which)%to)) force = force + pull(tree%quarters(which)%to, place)
    end do
  end function
end module

program galaxy
  use trees
  implicit none
  type(cell) :: root
  real(dp), allocatable :: stars(:, :)
  integer :: n, i

  n = 60000 + command_argument_count()
  stars = reshape([(sqrt(real(i, dp)/n)*[cos(2.4_dp*i), sin(2.4_dp*i)], i=1, n)], [2, n])
  root = cell([0.0_dp, 0.0_dp], 2.1_dp)
  do i = 1, n
    call insert(root, stars(:, i))
  end do
  print '(a, es24.15)', 'result', sum([(norm2(pull(root, stars(:, i))), i=1, n)])
end program
