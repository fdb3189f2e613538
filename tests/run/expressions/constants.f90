! Named constants, their parts, and constructors are folded to the values that run time gives.
program constants
  implicit none
  type :: point
    integer :: x = 1, y = 2
    character(3) :: tag = 'p'
  end type
  type, extends(point) :: pixel
    real :: shade(0:1) = 0.5
  end type
  integer :: i, j
  integer, parameter :: squares(-2:2) = [(i*i, i = -2, 2)]
  integer, parameter :: table(2, 3) = reshape([((10*i + j, i = 1, 2), j = 1, 3)], [2, 3])
  integer, parameter :: triangle(*) = [((j, j = 1, i), i = 1, 3)]
  character(*), parameter :: words(2) = [character(4) :: 'ab', 'cdefg']
  complex, parameter :: z = (1, -2.5)
  type(pixel), parameter :: pixels(2) = [pixel(3, 4), pixel(point=point(y=7), shade=[1, 2])]
  integer, parameter :: picked(*) = [table(2, 3:1:-2), squares([2, 0]), pixels%y]
  real(kind(z%im)), parameter :: imaginary = z%im

  if (lbound(squares, 1) /= -2 .or. lbound((squares), 1) /= 1) error stop 1
  if (any(triangle /= [1, 1, 2, 1, 2, 3])) error stop 2
  if (any(picked /= [23, 21, 4, 0, 4, 7])) error stop 3
  if (words(2)(2:) /= 'def' .or. len(words(1)//'x') /= 5) error stop 4
  if (imaginary /= -2.5 .or. pixels(2)%shade(1) /= 2 .or. pixels(1)%tag /= 'p') error stop 5
  if (7/2*2.0 /= 6 .or. 2**(-1) /= 0 .or. kind(1_2 + 1_8) /= 8 .or. kind(1_8*1.0) /= 4) error stop 6
  do i = 1, 2
    if (table(i, i + 1) /= 11*i + 1 .or. squares(-i) /= i*i) error stop 7
    if ('xyz'(i:i) /= achar(iachar('w') + i)) error stop 8
    if (pixels(i)%x /= 5 - 2*i) error stop 9
  end do
  j = 3
  if (any([(i*j, i = 1, j)] /= [3, 6, 9])) error stop 10
  if (sum([(int(i, 8), i = 1, 100000)]) /= 5000050000_8) error stop 11
  if (size([(i, i = 2, 1)]) /= 0 .or. len([character(j) :: 'a']) /= 3) error stop 12
end program
