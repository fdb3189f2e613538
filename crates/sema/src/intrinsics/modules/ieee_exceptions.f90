! The data of IEEE_EXCEPTIONS (17.2). Its procedures are in the table of intrinsics.
module ieee_exceptions
  implicit none

  ! The values are those of the FE_ macros in C's fenv.h.
  type :: ieee_flag_type
    integer(4), private :: code
  end type

  type(ieee_flag_type), parameter :: ieee_invalid = ieee_flag_type(1), ieee_divide_by_zero = ieee_flag_type(4)
  type(ieee_flag_type), parameter :: ieee_overflow = ieee_flag_type(8), ieee_underflow = ieee_flag_type(16)
  type(ieee_flag_type), parameter :: ieee_inexact = ieee_flag_type(32)
  type(ieee_flag_type), parameter :: ieee_usual(3) = [ieee_overflow, ieee_divide_by_zero, ieee_invalid]
  type(ieee_flag_type), parameter :: ieee_all(5) = [ieee_usual, ieee_underflow, ieee_inexact]

  ! Room for C's fenv_t.
  type :: ieee_status_type
    integer(4), private :: environment(8)
  end type

  ! Room for C's femode_t.
  type :: ieee_modes_type
    integer(4), private :: modes(2)
  end type
end module
