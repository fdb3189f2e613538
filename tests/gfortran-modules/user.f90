module relay
  use library
end module

program user
  use relay
  use library, only: handle, operator(==)
  use iso_c_binding
  implicit none
  type(longer) :: item
  integer :: n
  if (tenth /= -0.1d0 .or. unit /= (0, 1) .or. .not. yes .or. flag /= 3) error stop 1
  if (quoted /= "it's \" // achar(10) .or. handles(1)%id /= 5) error stop 2
  if (.not. all(handles == [handle(4), handle(5.2)])) error stop 3
  if ((.scaled. 2) /= 20 .or. scaled(2.0) /= 4 .or. handle(1) /= handle(1)) error stop 4
  if (size(doubled('ab ', handles)) /= 6 .or. any(doubled('ab ', handles) /= 'abab')) error stop 5
  large = 3
  call fill(item, c_null_ptr, apply=square, extra=[1d0, 2d0])
  if (any(item%values /= [9, 1]) .or. item%name /= 'ab !' .or. associated(item%next)) error stop 6
  if (calls /= 1 .or. small /= 7) error stop 7
  call anything([5, 6], n)
  if (n /= 6) error stop 8
contains
  real(8) function square(x)
    real(8), intent(in) :: x
    square = x * x
  end function
end program
