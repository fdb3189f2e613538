module labels
  integer, bind(c, name='Block') :: other_case
contains
  subroutine first() bind(c, name='labels') ! error: the binding label of `first` is already in use
  end subroutine
  subroutine second() bind(c, name='later')
  end subroutine
  subroutine third() bind(c, name='block')
  end subroutine
end module

subroutine later ! error: the global name of `later` is already in use
end subroutine

subroutine wrapper
  interface
    subroutine wrapped() bind(c, name='wrapper')
    end subroutine
  end interface
  common /block/ x ! error: the global name of `block` is already in use
  call wrapped
end subroutine

subroutine wrapper_
end subroutine

module for_integers
  interface show
    module procedure show
  end interface
contains
  subroutine show(i)
  end subroutine
end module

module for_reals
  interface show
    module procedure show
  end interface
contains
  subroutine show(x)
  end subroutine
end module

subroutine both
  use for_integers
  use for_reals
  procedure(show), pointer :: chosen ! error: `show` is ambiguous
  call show(1)
  call show(1.0)
  call apply(show) ! error: `show` is ambiguous
end subroutine
