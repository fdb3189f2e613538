! The corrected twin of one_patch_not_attached.f90.
module patches
  implicit none
  type :: patch
    integer, allocatable :: depth(:)
  end type
  type :: ocean
    type(patch), allocatable :: parts(:)
  contains
    procedure :: fill
  end type
contains
  subroutine fill(this)
    class(ocean), intent(inout) :: this
    integer :: i, k
    !$acc parallel loop present(this)
    do k = 1, 3
      do i = 1, 4
        this%parts(k)%depth(i) = k
      end do
    end do
  end subroutine
end module
program main
  use patches
  implicit none
  type(ocean) :: sea
  integer :: k
  allocate (sea%parts(3))
  do k = 1, 3
    allocate (sea%parts(k)%depth(4), source=0)
  end do
  !$acc enter data copyin(sea, sea%parts)
  do k = 1, 3
    !$acc enter data copyin(sea%parts(k)%depth)
  end do
  call sea%fill()
  do k = 1, 3
    !$acc exit data copyout(sea%parts(k)%depth)
  end do
  !$acc exit data delete(sea%parts, sea)
  if (any(sea%parts(3)%depth /= 3)) error stop 1
  print '(a)', 'ok'
end program
