! flags: -fopenacc
! What a clause can list.
subroutine data_clauses(a, unsized, p, text, z, rows)
  type row
    real :: cells(4)
    real :: total
  end type
  real :: a(9), unsized(*)
  real, pointer :: p(:)
  character(8) :: text
  complex :: z
  type(row) :: rows(3)
  integer, parameter :: n = 3
  external :: other
  !$acc enter data copyin(n, a(:n), rows(2)%cells(1:2), unsized(:n))
  !$acc update self(a(1:9:2))
  !$acc enter data copyin(other)  ! error: not a variable
  !$acc enter data copyin(unsized)  ! error: the size of `unsized` is unknown
  !$acc enter data copyin(a(1:9:2))  ! error: is not contiguous
  !$acc enter data copyin(a([1, 2]))  ! error: a vector subscript
  !$acc enter data copyin(text(1:2))  ! error: a substring
  !$acc enter data copyin(z%re)  ! error: a part of a complex variable
  !$acc enter data copyin(rows(:)%total)  ! error: a component of an array section
  !$acc enter data copyin(/nowhere/)  ! error: nowhere
  !$acc enter data attach(a)  ! error: must be a whole pointer or allocatable
  !$acc enter data copyin(readonly: a)  ! error: the `readonly` modifier cannot be on `enter data`
  !$acc exit data copyout(zero: a)  ! error: the `zero` modifier cannot be on `exit data`
  !$acc data copy(always, alwaysin: a)  ! error: repeats an earlier modifier
  !$acc end data
  !$acc data copy(capture: a)  ! error: not supported yet
  !$acc end data
  !$acc data deviceptr(p)  ! error: cannot be in `deviceptr`
  !$acc end data
  !$acc parallel
  !$acc cache(a(1:9:2))  ! error: whose strides are 1
  !$acc end parallel
end subroutine

subroutine sharing(given, any_rank)
  type owner
    real, allocatable :: cells(:)
  end type
  type mixed
    integer :: count
    real :: mass
  end type
  real, intent(in) :: given
  real :: any_rank(..), x
  complex :: z
  integer :: i, k
  integer, parameter :: n = 3
  type(owner) :: o
  type(mixed) :: m
  !$acc parallel private(n)  ! error: not a variable
  !$acc end parallel
  !$acc parallel private(any_rank)  ! error: has assumed rank
  !$acc end parallel
  !$acc parallel private(x) firstprivate(x)  ! error: `x` is already in
  !$acc end parallel
  !$acc parallel loop firstprivate(x) reduction(+:x)  ! error: `x` is already in
  do i = 1, n
  end do
  !$acc parallel reduction(iand:x)  ! error: `iand` cannot reduce `x`, which is real(4)
  !$acc end parallel
  !$acc parallel reduction(max:z)  ! error: `max` cannot reduce `z`
  !$acc end parallel
  !$acc parallel reduction(.and.:k)  ! error: `.and.` cannot reduce `k`
  !$acc end parallel
  !$acc parallel reduction(ior:m)  ! error: `ior` cannot reduce `m%mass`
  !$acc end parallel
  !$acc parallel reduction(+:o)  ! error: `o%cells` is a pointer or allocatable
  !$acc end parallel
  !$acc parallel reduction(-:x)  ! warning: it is taken as `+`
  !$acc end parallel
  !$acc parallel reduction(+:given)  ! error: has INTENT(IN)
  !$acc end parallel
  !$acc parallel loop reduction(+:i)  ! error: is the loop's index
  do i = 1, n
  end do
end subroutine
