! flags: -fopenacc
! What can stand inside what.
module levels
contains
  subroutine order(n)
    !$acc parallel loop vector
    do j = 1, n
      !$acc loop gang  ! error: a gang loop cannot be inside a vector loop
      do i = 1, n
      end do
      !$acc loop vector  ! error: a vector loop cannot be inside a vector loop
      do i = 1, n
      end do
      call by_lanes(n)  ! error: the vector routine `by_lanes` cannot be called in a vector loop
    end do
    !$acc parallel loop gang(dim:2)
    do j = 1, n
      !$acc loop gang
      do i = 1, n
        call by_lanes(n)
      end do
      !$acc loop gang(dim:3)  ! error: cannot be inside a gang(dim:2) loop
      do i = 1, n
      end do
    end do
    !$acc kernels loop gang(dim:2)
    do j = 1, n
      !$acc loop gang  ! error: cannot be inside a gang(dim:2) loop
      do i = 1, n
      end do
    end do
  end subroutine

  subroutine sizes(n)
    !$acc parallel loop vector(32)  ! error: can have a size only in a kernels construct
    do i = 1, n
    end do
    !$acc kernels loop num_gangs(4) gang(8) vector(32)  ! error: when the construct has `num_gangs`
    do i = 1, n
    end do
  end subroutine

  subroutine by_lanes(n)
    !$acc routine vector
    !$acc loop worker  ! error: a worker loop cannot be in a vector routine
    do i = 1, n
    end do
    call by_gangs(n)  ! error: cannot be called in a vector routine
  end subroutine

  subroutine by_gangs(n)
    !$acc routine gang
    !$acc loop gang reduction(+:total)  ! error: a gang loop outside a compute construct cannot have a reduction
    do i = 1, n
    end do
    !$acc loop reduction(+:total)  ! error: a gang loop outside a compute construct cannot have a reduction
    do i = 1, n
    end do
  end subroutine

  subroutine no_routine(n)
    !$acc loop vector  ! error: must be in a compute construct, or in a routine
    do i = 1, n
    end do
  end subroutine
end module

program inside
  real :: a(9)
  !$acc parallel
  !$acc update self(a)  ! error: `update` cannot be inside a compute construct
  !$acc init  ! error: `init` cannot be inside a compute construct
  !$acc serial  ! error: inside another is not supported yet
  !$acc end serial
  !$acc end parallel
  !$acc loop  ! error: `loop` must be in a compute construct
  do i = 1, 9
  end do
  !$acc parallel loop reduction(+:total)
  do j = 1, 9
    !$acc loop reduction(max:total)  ! warning: reduced with two operators
    do i = 1, 9
    end do
  end do
end program
