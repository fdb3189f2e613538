subroutine shapes(n, dummy)
  integer :: n
  real :: open(:) ! error: has a deferred shape
  real :: star(*) ! error: has an assumed size
  real :: dummy(*, 2) ! error: only the last upper bound can be `*`
  real, allocatable :: fixed(3) ! error: each of its dimensions must be `:`
  real, save :: kept(n) ! error: is an automatic object
  real :: given(n) = 0 ! error: its size is not constant
  character(*) :: text ! error: has an assumed length
  character(:) :: later ! error: has a deferred length
  class(*) :: anything ! error: is polymorphic
  real(3) :: odd ! error: 3 is not a kind of type real
  real :: early(size) ! error: `size` is used before it is defined
  integer, parameter :: size = 4
  integer, parameter :: wrong(*, *) = [1, 2] ! error: must have rank 2
  real(8) :: vast(2_8**40, 2_8**40) ! error: is too big
end subroutine

subroutine circular(a, b)
  real :: a(size(b))
  real :: b(size(a)) ! error: depends on itself
end subroutine

module targets
  integer, allocatable, target :: heap
  integer, pointer :: p => heap ! error: an initial target cannot be
  integer, pointer :: q = 1 ! error: is initialised with `=>`
  enum, bind(c)
    enumerator :: last = 2147483647
    enumerator :: beyond ! error: does not fit integer(4)
  end enum
end module
