! The data and operators of IEEE_ARITHMETIC (17.2). Its other procedures are in the table of intrinsics.
module ieee_arithmetic
  use, intrinsic :: ieee_exceptions
  implicit none

  type :: ieee_class_type
    integer(4), private :: code
  end type

  type(ieee_class_type), parameter :: ieee_other_value = ieee_class_type(0)
  type(ieee_class_type), parameter :: ieee_signaling_nan = ieee_class_type(1)
  type(ieee_class_type), parameter :: ieee_quiet_nan = ieee_class_type(2)
  type(ieee_class_type), parameter :: ieee_negative_inf = ieee_class_type(3)
  type(ieee_class_type), parameter :: ieee_negative_normal = ieee_class_type(4)
  type(ieee_class_type), parameter :: ieee_negative_subnormal = ieee_class_type(5)
  type(ieee_class_type), parameter :: ieee_negative_zero = ieee_class_type(6)
  type(ieee_class_type), parameter :: ieee_positive_zero = ieee_class_type(7)
  type(ieee_class_type), parameter :: ieee_positive_subnormal = ieee_class_type(8)
  type(ieee_class_type), parameter :: ieee_positive_normal = ieee_class_type(9)
  type(ieee_class_type), parameter :: ieee_positive_inf = ieee_class_type(10)
  type(ieee_class_type), parameter :: ieee_negative_denormal = ieee_negative_subnormal
  type(ieee_class_type), parameter :: ieee_positive_denormal = ieee_positive_subnormal

  type :: ieee_round_type
    integer(4), private :: code
  end type

  type(ieee_round_type), parameter :: ieee_other = ieee_round_type(0)
  type(ieee_round_type), parameter :: ieee_down = ieee_round_type(1)
  type(ieee_round_type), parameter :: ieee_nearest = ieee_round_type(2)
  type(ieee_round_type), parameter :: ieee_to_zero = ieee_round_type(3)
  type(ieee_round_type), parameter :: ieee_up = ieee_round_type(4)
  type(ieee_round_type), parameter :: ieee_away = ieee_round_type(5)

  interface operator(==)
    elemental logical(4) function oxf_ieee_class_eq(a, b)
      import :: ieee_class_type
      type(ieee_class_type), intent(in) :: a, b
    end function
    elemental logical(4) function oxf_ieee_round_eq(a, b)
      import :: ieee_round_type
      type(ieee_round_type), intent(in) :: a, b
    end function
  end interface

  interface operator(/=)
    elemental logical(4) function oxf_ieee_class_ne(a, b)
      import :: ieee_class_type
      type(ieee_class_type), intent(in) :: a, b
    end function
    elemental logical(4) function oxf_ieee_round_ne(a, b)
      import :: ieee_round_type
      type(ieee_round_type), intent(in) :: a, b
    end function
  end interface

  private :: oxf_ieee_class_eq, oxf_ieee_class_ne, oxf_ieee_round_eq, oxf_ieee_round_ne
end module
