! only Oxfort: gfortran 16 crashes on this DSHIFTL.
! Functions of bits, folded and at run time, with counts at the ends of their ranges.
program bits
  implicit none
  integer, parameter :: p = int(z'f00000a5')
  integer, parameter :: folded(*) = [ishft(p, -4), ishft(p, 32), shifta(p, 32), ishftc(p, 4), ishftc(p, -1, 8), &
    ibits(p, 0, 32), ibset(p, 1), ibclr(p, 0), dshiftl(p, p, 4), dshiftr(1, p, 4), leadz(165), trailz(0), popcnt(p), &
    poppar(p), maskl(4), maskr(32), merge_bits(p, 0, 255), iand(p, z'ff'), not(p)]
  integer, volatile :: i = p, four = 4, all = 32
  integer :: to(2)

  if (any(folded(:5) /= [int(z'0f00000a'), 0, -1, int(z'a5f'), int(z'f00000d2')])) error stop 1
  if (any(folded /= [ishft(i, -four), ishft(i, all), shifta(i, all), ishftc(i, four), ishftc(i, -1, 2*four), &
    ibits(i, 0, all), ibset(i, 1), ibclr(i, 0), dshiftl(i, i, four), dshiftr(four - 3, i, four), leadz(161 + four), &
    trailz(0*i), popcnt(i), poppar(i), maskl(four), maskr(all), merge_bits(i, 0, 255), iand(i, z'ff'), not(i)])) error stop 2
  if (.not. (btest(i, 31) .and. bgt(i, four) .and. blt(int(-1, 1), 64*four))) error stop 3
  if (ishftc(int(i, 16), 128) /= i .or. leadz(int(four, 16)) /= 125 .or. maskr(4*all, 16) /= -1) error stop 4
  to = [0, -1]
  call mvbits(i, 4, four, to, [0, 8])
  if (any(to /= [10, int(z'fffffaff')])) error stop 5
end program
