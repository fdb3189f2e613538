! The data of ISO_FORTRAN_ENV (16.10.2), with gfortran's values. Its procedures are in the table of intrinsics.
module iso_fortran_env
  implicit none

  integer(4), parameter :: input_unit = 5, output_unit = 6, error_unit = 0
  integer(4), parameter :: iostat_end = -1, iostat_eor = -2, iostat_inquire_internal_unit = 5018
  integer(4), parameter :: character_storage_size = 8, file_storage_size = 8, numeric_storage_size = 32

  integer(4), parameter :: int8 = 1, int16 = 2, int32 = 4, int64 = 8
  integer(4), parameter :: logical8 = 1, logical16 = 2, logical32 = 4, logical64 = 8
  integer(4), parameter :: real16 = -2, real32 = 4, real64 = 8, real128 = 16
  integer(4), parameter :: character_kinds(2) = [1_4, 4_4]
  integer(4), parameter :: integer_kinds(5) = [1_4, 2_4, 4_4, 8_4, 16_4]
  integer(4), parameter :: logical_kinds(5) = [1_4, 2_4, 4_4, 8_4, 16_4]
  integer(4), parameter :: real_kinds(4) = [4_4, 8_4, 10_4, 16_4]

  integer(4), parameter :: atomic_int_kind = 4, atomic_logical_kind = 4
  integer(4), parameter :: stat_unlocked = 0, stat_locked = 1, stat_locked_other_image = 2
  integer(4), parameter :: stat_stopped_image = 6000, stat_failed_image = 6001, stat_unlocked_failed_image = 6002
  integer(4), parameter :: initial_team = -1, parent_team = -2, current_team = -3

  type :: event_type
    integer(8), private :: count = 0
  end type

  type :: notify_type
    integer(8), private :: count = 0
  end type

  type :: lock_type
    integer(4), private :: state = 0
  end type

  type :: team_type
    integer(8), private :: number = -1
  end type
end module
