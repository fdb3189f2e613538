! Structures and complex numbers, to and from C by value.
module shapes
  use iso_c_binding
  implicit none
  type, bind(c) :: floats
    real(c_float) :: x, y, z
  end type
  type, bind(c) :: mixed
    integer(c_int) :: count
    real(c_float) :: share
    real(c_double) :: total
  end type
  type, bind(c) :: wide
    integer(c_long) :: values(5)
  end type
  type, bind(c) :: tiny
    integer(c_signed_char) :: a, b, c
  end type
  interface
    type(floats) function reverse_floats(f) bind(c)
      import
      type(floats), value :: f
    end function
    type(mixed) function double_mixed(m) bind(c)
      import
      type(mixed), value :: m
    end function
    type(wide) function bump_wide(by, w) bind(c)
      import
      integer(c_int), value :: by
      type(wide), value :: w
    end function
    type(tiny) function reverse_tiny(t) bind(c)
      import
      type(tiny), value :: t
    end function
    complex(c_float_complex) function turn_float(z) bind(c)
      import
      complex(c_float_complex), value :: z
    end function
    complex(c_long_double_complex) function turn_long(z) bind(c)
      import
      complex(c_long_double_complex), value :: z
    end function
    complex(c_double_complex) function crowded(a, b, c, d, e, f, g, z, h) bind(c)
      import
      real(c_double), value :: a, b, c, d, e, f, g, h
      complex(c_double_complex), value :: z
    end function
    integer(c_int) function call_back() bind(c)
      import
    end function
  end interface
contains
  type(mixed) function fortran_mixed(f, w, z, t) bind(c)
    type(floats), value :: f
    type(wide), value :: w
    complex(c_double_complex), value :: z
    type(tiny), value :: t
    w%values(5) = w%values(5) + t%c
    fortran_mixed = mixed(int(w%values(5)), f%z, z%im)
  end function
end module

program by_value
  use shapes
  implicit none
  type(floats) :: f
  type(mixed) :: m
  type(wide) :: w
  type(tiny) :: t

  f = reverse_floats(floats(1, 2, 3))
  if (any([f%x, f%y, f%z] /= [3, 2, 1])) error stop 1
  m = double_mixed(mixed(1, 2, 3))
  if (m%count /= 2 .or. m%share /= 4 .or. m%total /= 6) error stop 2
  w = bump_wide(10, wide([1, 2, 3, 4, 5]))
  if (any(w%values /= [1, 2, 3, 4, 15])) error stop 3
  t = reverse_tiny(tiny(1, 2, -3))
  if (any([t%a, t%b, t%c] /= [-3, 2, 1])) error stop 4
  if (turn_float((1, 2)) /= (-2, 1) .or. turn_long((1.0_10, 2.0_10)) /= (-2, 1)) error stop 5
  if (crowded(1d0, 1d0, 1d0, 1d0, 1d0, 1d0, 1d0, (1d0, 2d0), 10d0) /= (71, 2)) error stop 6
  if (call_back() /= 1) error stop 7
end program
