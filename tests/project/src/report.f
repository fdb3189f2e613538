      subroutine report(total)
      use geometry, only: mode
      integer total
      print '(a, 1x, i0)', mode, total
      end
