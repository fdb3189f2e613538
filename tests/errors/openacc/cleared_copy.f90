! flags: -acc=multicore -facc-lenient
subroutine create_device(input, result, work)
  real, intent(inout) :: input(:)
  real, intent(out) :: result(:)
  real, allocatable :: work(:)
  allocate (work(4))
  !$acc enter data create(input, result, work)
  !$acc kernels default(present)
  input(:) = 0 ! warning: this would overwrite the caller's values of `input`
  result = 0
  work = 0
  !$acc end kernels
end subroutine
