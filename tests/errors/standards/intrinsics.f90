! flags: -std=f2003
subroutine step(n)
  intrinsic :: move_alloc
  intrinsic :: norm2 ! error: the intrinsic `norm2` is not part of Fortran 2003
  intrinsic :: getpid ! error: the intrinsic `getpid` is not part of Fortran 2003
  n = .true. ! error: cannot convert
end subroutine
