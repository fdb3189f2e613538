! flags: -fopenacc
module procedures
  real :: table(9)
  intrinsic :: sin
  !$acc routine seq  ! error: `routine` needs a name
  !$acc routine(table) seq  ! error: `table` is not a specific subroutine or function
  !$acc routine(sin) vector  ! error: an intrinsic procedure can only be
  !$acc routine(nowhere) seq  ! error: neither declares nor calls
  interface
    subroutine declared
      !$acc routine(another) seq  ! error: can name only its procedure
    end subroutine
  end interface
contains
  subroutine two_levels
    !$acc routine gang vector  ! error: `vector` cannot be combined with `gang`
  end subroutine

  subroutine twice
    !$acc routine worker
    !$acc routine seq  ! error: `twice` is already a worker routine
  end subroutine

  subroutine sized
    !$acc routine vector(32)  ! error: the only argument of a level is `gang(dim:)`
  end subroutine

  subroutine bound
    !$acc routine seq bind(7)  ! error: `bind` takes a name or a string
  end subroutine

  elemental subroutine each(x)
    !$acc routine vector  ! error: an elemental procedure can only be
    real, intent(inout) :: x
  end subroutine
end module
