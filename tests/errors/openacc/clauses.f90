! flags: -fopenacc
! Which clauses a directive takes, how often, and beside which others.
subroutine table(a, n)
  integer :: a(9), n, i
  !$acc kernels private(i)  ! error: `private` cannot be a clause of `kernels`
  !$acc end kernels
  !$acc serial num_gangs(2)  ! error: `num_gangs` cannot be a clause of `serial`
  !$acc end serial
  !$acc parallel if(n > 0) if(n > 1)  ! error: `if` can be given only once
  !$acc end parallel
  !$acc exit data wait(1) async(2)  ! warning: `exit data` needs
  !$acc enter data  ! error: `enter data` needs `attach`, `copyin` or `create`
  !$acc update if_present  ! error: `update` needs
  !$acc data  ! warning: `data` needs
  !$acc end data
  !$acc parallel loop seq independent  ! error: `independent` cannot be combined with `seq`
  do i = 1, n
  end do
  !$acc parallel loop gang seq  ! error: `seq` cannot be combined with `gang`
  do i = 1, n
  end do
  !$acc parallel loop shortloop  ! warning: has no effect
  do i = 1, n
  end do
  !$acc atomic read write  ! error: `write` cannot be combined with `read`
  n = a(1)
end subroutine

subroutine groups(a)
  integer :: a(9)
  !$acc parallel async(1) device_type(nvidia) async(2) device_type(*) async(3)
  !$acc end parallel
  !$acc parallel device_type(nvidia) async(2) async(3)  ! error: `async` can be given only once
  !$acc end parallel
  !$acc parallel device_type(nvidia) copy(a)  ! error: `copy` cannot follow `device_type`
  !$acc end parallel
  !$acc parallel device_type(nvidia) num_gangs(1.5)  ! error: integer
  !$acc end parallel
  !$acc parallel device_type(nvida) async  ! warning: not a known device type
  !$acc end parallel
  !$acc set device_type(host, default)  ! error: `set` takes one device type
  !$acc init device_type(nvidia)  ! warning: not built for `nvidia` devices
end subroutine

subroutine values(a)
  integer :: a(9)
  !$acc parallel if(1.5)  ! error: must be a scalar logical
  !$acc end parallel
  !$acc parallel num_gangs(1, 2, 3, 4)  ! error: at most three values
  !$acc end parallel
  !$acc kernels num_gangs(1, 2)  ! error: one value in a kernels construct
  !$acc end kernels
  !$acc parallel num_gangs(*)  ! error: `*` can be a size only in
  !$acc end parallel
  !$acc parallel vector_length(0)  ! warning: must be positive
  !$acc end parallel
  !$acc wait(-7)  ! error: a queue cannot be negative
  !$acc wait(a)  ! error: scalar
end subroutine

pure subroutine without_effects(a)
  integer, intent(inout) :: a(9)
  !$acc update self(a)  ! error: cannot be in a pure procedure
end subroutine
