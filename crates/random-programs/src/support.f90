module support
  use iso_c_binding, only: c_int
  implicit none
  private c_int

  type :: base
    integer :: tag = 1
  end type
  type, extends(base) :: derived
    integer, allocatable :: more(:)
  end type
  type :: leaf
    integer :: id = 3
    integer, allocatable :: v(:)
    character(:), allocatable :: s
    class(base), allocatable :: any
  end type
  type :: node
    type(leaf) :: one, pair(2)
    type(leaf), allocatable :: many(:), spare
  end type

  ! Finalisation adds to a sum, since its order within one scope is the processor's choice.
  integer :: tally = 0
  type :: guard
    integer :: id = 1
  contains
    final :: release
  end type
  type, extends(guard) :: heir
    type(guard) :: inner
  end type
  type :: holder
    type(guard), allocatable :: held
  end type

  interface show
    module procedure show_integer, show_text, show_wide_text, show_leaf, show_node
  end interface
! INTERFACES
contains
  ! Each program has a process of its own, so that a crash in one leaves the others alone.
  subroutine start(run)
    interface
      subroutine run()
      end subroutine
      integer(c_int) function fork() bind(c)
        import
      end function
      integer(c_int) function wait(status) bind(c)
        import
        integer(c_int) :: status
      end function
    end interface
    integer(c_int) :: status
    if (fork() == 0) then
      call run()
      stop
    end if
    if (wait(status) < 0) error stop 'cannot fork'
    if (status /= 0) print '(a,i0)', 'crashed with status ', status
    print '(a)', '====='
    flush(6)
  end subroutine

  pure integer function opaque(value)
    integer, intent(in) :: value
    opaque = value
  end function

  ! Values from -9 to 9.
  function noise(count, seed)
    integer :: count, seed, noise(count), i, state
    state = seed
    do i = 1, count
      state = mod(state*75 + 74, 65537)
      noise(i) = mod(state, 19) - 9
    end do
  end function

  integer(8) function digest(values, count)
    integer :: count, i
    integer(8) :: values(count)
    digest = 0
    do i = 1, count
      digest = mod(digest*1009 + mod(values(i), 1000000007_8), 1000000007_8)
    end do
  end function

  subroutine show_integer(value)
    integer(8) :: value
    print '(i0)', value
  end subroutine

  impure elemental subroutine show_text(text)
    character(*), intent(in) :: text
    print '(3a)', '<', text, '>'
  end subroutine

  impure elemental subroutine show_wide_text(text)
    character(*, 4), intent(in) :: text
    integer :: i
    print '(*(i0,1x))', len(text), (ichar(text(i:i)), i = 1, len(text))
  end subroutine

  impure elemental subroutine show_leaf(it)
    type(leaf), intent(in) :: it
    print '(a,i0)', 'leaf ', it%id
    if (allocated(it%v)) print '(*(i0,1x))', lbound(it%v), it%v
    if (allocated(it%s)) call show(it%s)
    if (.not. allocated(it%any)) return
    print '(a,i0)', 'tag ', it%any%tag
    select type (any => it%any)
    type is (derived)
      if (allocated(any%more)) call show(any%more)
    end select
  end subroutine

  impure elemental subroutine show_node(it)
    type(node), intent(in) :: it
    call show(it%one)
    call show(it%pair)
    if (allocated(it%many)) print '(a,2i3)', 'many', lbound(it%many), size(it%many)
    if (allocated(it%many)) call show(it%many)
    if (allocated(it%spare)) call show(it%spare)
  end subroutine

  impure elemental subroutine release(it)
    type(guard), intent(inout) :: it
    tally = tally + it%id
  end subroutine

  subroutine mark(place)
    integer :: place
    print '(i0,1x,i0)', place, tally
  end subroutine

! PROCEDURES
end module
