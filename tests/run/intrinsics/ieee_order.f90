! only Oxfort: gfortran moves arithmetic across these calls
! Arithmetic on arrays, components and the variables of a host stays between the IEEE calls around it.
program ieee_order
  use ieee_arithmetic
  implicit none
  type :: cell
    real :: value
  end type
  real :: ones(4) = 1, quotient

  call arrays
  call dummies(ones)
  call concurrent
  call by_host
contains
  subroutine arrays
    real :: big(2), product(2), up(2), down(2), one(2)
    real, allocatable :: heap(:)
    type(cell) :: it
    logical :: raised
    big = huge(big)
    product = 2*big
    call ieee_get_flag(ieee_overflow, raised)
    if (.not. raised .or. any(ieee_is_finite(product))) error stop 1

    call ieee_set_flag(ieee_overflow, .false.)
    heap = big
    heap = heap*heap
    call ieee_get_flag(ieee_overflow, raised)
    if (.not. raised) error stop 2

    it%value = 0
    it%value = 1/it%value
    call ieee_get_flag(ieee_divide_by_zero, raised)
    if (.not. raised) error stop 3

    one = 1
    call ieee_set_rounding_mode(ieee_up)
    up = one/3
    call ieee_set_rounding_mode(ieee_down)
    down = one/3
    if (any(up <= down)) error stop 4
  end subroutine

  subroutine dummies(one)
    real, intent(in) :: one(:)
    block
      real :: up(4), down(4)
      call ieee_set_rounding_mode(ieee_up)
      up = one/3
      call ieee_set_rounding_mode(ieee_down)
      down = one/3
      if (any(up <= down)) error stop 5
    end block
  end subroutine

  subroutine concurrent
    real :: one, thirds(4, 2)
    integer :: i, way
    one = 1
    do way = 1, 2
      call ieee_set_rounding_mode(merge(ieee_up, ieee_down, way == 1))
      do concurrent(i=1:4)
        thirds(i, way) = one/3
      end do
    end do
    if (any(thirds(:, 1) <= thirds(:, 2))) error stop 6
  end subroutine

  subroutine by_host
    call ieee_set_rounding_mode(ieee_down)
    quotient = sum(ones(:1))/3
    call ieee_set_rounding_mode(ieee_up)
    if (sum(ones(:1))/3 <= quotient) error stop 7
  end subroutine
end program
