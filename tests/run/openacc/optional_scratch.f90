! flags: -stdpar -fopenacc
! An optional argument is the scratch variable of DO CONCURRENT, and only a call defines it.
program optional_scratch
  implicit none
  integer :: a(100000), t, k
  call fill(a, t)
  if (any(a /= [(k, k = 1, size(a))])) error stop 1
contains
  subroutine fill(a, t)
    integer :: a(:), i
    integer, optional :: t
    do concurrent (i = 1:size(a))
      call copy(i, t)
      a(i) = t
    end do
  end subroutine

  pure subroutine copy(from, to)
    integer, intent(in) :: from
    integer, intent(out) :: to
    to = from
  end subroutine
end program
