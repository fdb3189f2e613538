! flags: -fdefault-integer-8 -fdefault-real-8 -fdefault-double-8 -fbackslash -ffree-line-length-none -DWIDTH=3
#pragma push_macro("WIDTH")
#undef WIDTH
#define WIDTH 5
subroutine check_inner()
  if (WIDTH /= 5) error stop 1
end subroutine
#pragma pop_macro("WIDTH")

program dialect
  call check_inner()
  if (WIDTH /= 3) error stop 2
  if (any([kind(1), kind(.true.), kind(1.0), kind(1d0), kind(size([1]))] /= 8)) error stop 3
  if ('a\tb' /= 'a'//achar(9)//'b') error stop 4
end program
