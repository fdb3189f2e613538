! only Oxfort: gfortran 16 does not make procedures recursive by default (15.6.2.1).
program default_recursion
  if (depth(3) /= 6) error stop
contains
  ! Without RECURSIVE, each call must still have an array of its own.
  integer function depth(n) result(total)
    integer, intent(in) :: n
    integer :: big(30000)
    big = n
    total = 0
    if (n > 0) total = depth(n - 1)
    total = total + big(30000 - n)
  end function
end program
