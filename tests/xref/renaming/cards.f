      subroutine card(x, y)
      y = x                                                          + 1
      y = y*2                                                           00000030
      end
