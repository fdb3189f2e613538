program formats
  integer :: i
  print '(i3', 1 ! error: unexpected end of format string
  print '(f5)', 1.0 ! error: period required
  print 1.5, 1 ! error: a format must be a label
  print 30, 1 ! error: no FORMAT statement has the label 30
  read '(i0)', i ! error: positive width required
10 format (i3, q) ! error: unexpected element 'Q'
20 format (t0) ! error: positive width required
end program
