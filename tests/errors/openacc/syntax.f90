! flags: -fopenacc
! What the parser finds: spellings, ends, and what must follow a directive.
subroutine spellings(a)
  real :: a(9)
  !$acc updat self(a)  ! error: `updat` is not an OpenACC directive
  !$acc update devcie(a)  ! error: `devcie` is not an OpenACC clause
  !$acc enter data copyin(zero: a)  ! error: `zero` cannot stand here
  !$acc end parallel  ! error: no `parallel` construct ends here
  !$acc end loop  ! warning: no `loop` construct ends here
  !$acc parallel loop
  a = 0  ! error: expected a DO loop
  !$acc routine seq  ! error: must come before the executable statements
end subroutine
