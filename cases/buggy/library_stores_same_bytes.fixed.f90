! The corrected twin of library_stores_same_bytes.f90.
program main
  use iso_c_binding
  implicit none
  interface
    subroutine memset(to, byte, count) bind(c)
      import
      integer(c_int) :: to(*)
      integer(c_int), value :: byte
      integer(c_size_t), value :: count
    end subroutine
  end interface
  integer :: halo(8), total, i
  halo = 0
  total = 0
  !$acc data copyin(halo)
  !$acc kernels
  halo = 7
  !$acc end kernels
  call memset(halo, 0, 32_c_size_t)
  if (any(halo /= 0)) error stop 1
  !$acc update device(halo)
  call memset(halo, 1, 4_c_size_t)
  !$acc update device(halo)
  !$acc parallel loop reduction(+:total)
  do i = 1, 8
    total = total + halo(i)
  end do
  !$acc end data
  if (total /= int(z'01010101')) error stop 2
  print '(a)', 'ok'
end program
