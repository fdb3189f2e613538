! flags: -Wno-unused-dummy-argument -Wall -Werror=conversion -Wimplicit-interface
subroutine chosen(idle, x)
  external :: declared
  i = x ! error: may change the value [-Wconversion]
  call declared(i) ! warning: `declared` is called with an implicit interface
end subroutine
