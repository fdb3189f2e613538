! only Oxfort: gfortran 16 does not make procedures recursive by default (15.6.2.1).
! A procedure that is not declared RECURSIVE still has its own large variables in each call.
module ladder
  implicit none
contains
  subroutine climb(rung)
    integer, intent(in) :: rung
    integer :: marks(100000)
    marks = rung
    if (rung < 3) call step(rung)
    if (any(marks /= rung)) error stop 1
  end subroutine

  subroutine step(rung)
    integer, intent(in) :: rung
    call climb(rung + 1)
  end subroutine
end module

program recursion
  use ladder
  call climb(1)
end program
