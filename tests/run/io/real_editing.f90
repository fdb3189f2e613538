! Output editing of reals: each form, the scale factor, the rounding modes and the fields that overflow.
program real_editing
  implicit none
  real(8) :: zero = 0

  call check('(f8.3)', 3.14159d0, '   3.142')
  call check('(f0.2)', 0.5d0, '.50')
  call check('(f4.2)', -0.5d0, '-.50')
  call check('(f3.1)', 99.96d0, '***')
  call check('(f5.0)', 2.5d0, '   2.')
  call check('(f5.0)', 3.5d0, '   4.')
  call check('(f6.2)', -0.001d0, ' -0.00')
  call check('(2p, f8.2)', 1.2345d0, '  123.45')
  call check('(f0.20)', 0.1d0, '.10000000000000000555')
  call check('(f0.0)', 1d23, '99999999999999991611392.')
  call check('(e12.4)', 12345.678d0, '  0.1235E+05')
  call check('(e10.4)', -1d0, '-.1000E+01')
  call check('(1p, d12.4)', 12345.678d0, '  1.2346D+04')
  call check('(-2p, e12.4)', 1d0, '  0.0010E+03')
  call check('(2p, e12.4)', 0d0, '  00.000E+00')
  call check('(e12.4)', 1d200, '  0.1000+201')
  call check('(e12.4e1)', 1d200, '************')
  call check('(es12.3e3)', 9.9996d-7, '  1.000E-006')
  call check('(es24.16e3)', 4.9406564584124654d-324, ' 4.9406564584124654E-324')
  call check('(en12.2)', 999.996d0, '    1.00E+03')
  call check('(en12.2)', 0.012345d0, '   12.35E-03')
  call check('(g12.4)', 0.099996d0, '  0.1000    ')
  call check('(g12.4)', 9999.6d0, '  0.1000E+05')
  call check('(g12.4)', 0d0, '   0.000    ')
  call check('(g9.4)', -12.5d0, '*********')
  call check('(g0.4)', 12.5d0, '12.50')
  call check('(ru, f5.1)', 0.11d0, '  0.2')
  call check('(rd, f5.1)', -0.11d0, ' -0.2')
  call check('(rz, f5.1)', 0.19d0, '  0.1')
  call check('(rc, f5.1)', 0.25d0, '  0.3')
  call check('(rn, f5.1)', 0.25d0, '  0.2')
  call check('(ru, f5.1)', 1d-300, '  0.1') ! only Oxfort: gfortran 16 rounds this down (13.7.2.3.8)
  call check('(sp, dc, f5.1)', 1.5d0, ' +1,5')
  call check('(f9.1)', -1 / zero, '-Infinity')
  call check('(f5.1)', zero / zero, '  NaN')

contains

  subroutine check(format, value, expected)
    character(*), intent(in) :: format, expected
    real(8), intent(in) :: value
    character(40) :: text
    write (text, format) value
    if (text /= expected) then
      print *, format, ' gave "', trim(text), '"'
      error stop 1
    end if
  end subroutine
end program
