program externals
  real :: a(2)
  call plain(1.0) ! error: must be integer(4), not real(4)
  call plain(1, 2) ! error: `plain` takes 1 arguments, not 2
  call shaped(a) ! error: needs an explicit interface, since its argument `a` has assumed shape
  print *, wide() ! error: `wide` returns real(8), but is real(4) here
end program

subroutine plain(n)
end subroutine

subroutine shaped(a)
  real :: a(:)
end subroutine

double precision function wide()
  wide = 1
end function
