! flags: -stdpar -fopenacc
! Pointers that belong to different iterations of DO CONCURRENT may have one target, which each defines before use.
program shared_targets
  implicit none
  type link
    integer, pointer :: to
  end type
  integer, parameter :: n = 400000
  type(link), allocatable :: links(:)
  integer, target :: scratch, a(n)
  integer, pointer :: p
  integer :: i
  allocate (links(n))
  !$acc enter data create(scratch, links)
  !$acc serial present(scratch, links)
  do i = 1, n
    links(i)%to => scratch
  end do
  !$acc end serial
  do concurrent (i = 1:n)
    links(i)%to = i
    a(i) = int(sin(real(i))/2) + links(i)%to
  end do
  if (any(a /= [(i, i = 1, n)])) error stop 1

  nullify (p)
  do concurrent (i = 1:n) local(p)
    p => scratch
    p = -i
    a(i) = int(sin(real(i))/2) + p
  end do
  if (any(a /= [(-i, i = 1, n)])) error stop 2

  do concurrent (i = 1:n) local(p)
    p => a(i)
    p = 2*i
  end do
  if (any(a /= [(2*i, i = 1, n)])) error stop 3
end program
