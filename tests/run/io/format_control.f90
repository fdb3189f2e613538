! Groups, reversion, colons, tabs and the integer, logical and character descriptors.
program format_control
  implicit none
  integer :: i
  character(20) :: line
  character(8) :: pieces(2) = ['(i2, "-"', ', i2)   ']
  print '(a, 2(i2, ","), (/ 2i3))', 'reversion', (i, i = 1, 7)
  print '(*(i0, :, ", "))', [(i * i, i = 1, 5)]
  write (line, '("abcdef", t2, "X", tr2, "Y", tl20, "Z", 10x)')
  if (line /= 'ZXcdYf') error stop 1 ! only Oxfort: gfortran 16 blanks what TR skips (13.8.1.1)
  print '(i5.3, i2, sp, i3, ss, i3.0, "|")', -7, 100, 1, 0
  print '(b8.8, 1x, o0, 1x, z0, 1x, z8)', 5_1, 64, -1_2, 1.0
  print '(l1, l3, a2, a6, g0, g3.1)', .true., .false., 'cut', 'pad', 12, 'g'
  print '(2f5.1)', (1.0, 2.0), (3.0, 4.0)
  print pieces, 1, 2
  print 10, 3
10 format (5Hit's , i1, ' o''clock' // "end")
end program
