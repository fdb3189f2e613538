! Values that only the compiler's own copies touch may be stale or unset.
program main
  implicit none
  type :: column
    real, allocatable :: level(:)
  end type
  type(column) :: work
  integer :: halo(3, 3), a(8), n, k, i
  character(40) :: text
  namelist /settings/ n

  ! A private structure takes only the shapes of its components.
  allocate (work%level(2))
  !$acc enter data copyin(work) create(work%level)
  !$acc parallel loop gang private(work) copyout(a)
  do i = 1, 8
    work%level(:) = i
    a(i) = nint(sum(work%level))
  end do
  !$acc exit data delete(work%level, work)
  if (a(3) /= 6) error stop 1

  associate (scratch => a)
    !$acc parallel loop private(scratch) copyout(a)
    do i = 1, 8
      scratch(i) = i
      k = scratch(i)
      a(i) = k
    end do
  end associate
  if (a(3) /= 3) error stop 2

  ! Input and a callee replace old values, some by the same ones.
  halo = 0
  n = 0
  !$acc data copyin(halo, n)
  !$acc kernels
  halo = 9
  n = 9
  !$acc end kernels
  text = '0 0 1'
  read (text, *) halo(1, :)
  call clear(halo(2, :))
  text = '&settings n=0 /'
  read (text, nml=settings)
  if (sum(halo(:2, :)) + n /= 1) error stop 3
  !$acc end data
  print '(a)', 'ok'
contains
  subroutine clear(row)
    integer, intent(out) :: row(3)
    row = 0
  end subroutine
end program
