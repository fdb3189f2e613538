program externals
  real :: a(2)
  call plain(1.0) ! error: must be integer(4), not real(4)
  call plain(1, 2) ! error: `plain` takes 1 arguments, not 2
  call shaped(a) ! error: needs an explicit interface, since its argument `a` has assumed shape
  print *, wide() ! error: `wide` returns real(8), but is real(4) here
  call elsewhere(1, a)
  call elsewhere(2, a(2))
  call elsewhere(1.0, a) ! error: is real(4), but in another call it is integer(4)
  call elsewhere(1, 2.0) ! error: is a scalar, but in another call it is an array
end program

subroutine plain(n)
end subroutine

subroutine shaped(a)
  real :: a(:)
end subroutine

double precision function wide()
  wide = 1
end function

subroutine with_interfaces
  interface
    real function wide() ! error: differs from its definition: the results differ in type
    end function
    subroutine plain(n) ! warning: the argument `n` differs in rank
      integer :: n(1)
    end subroutine
  end interface
  call plain([int(wide())])
end subroutine
