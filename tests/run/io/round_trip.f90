! With enough digits, each real of each kind reads back as itself.
program round_trip
  implicit none
  character(240) :: line
  real(4) :: a, a2
  real(8) :: b, b2
  real(10) :: c, c2
  real(16) :: d, d2
  integer :: i

  a = tiny(a) / 1000
  b = tiny(b) / 1000
  c = tiny(c) / 1000
  d = tiny(d) / 1000
  do i = 1, 200
    write (line, *) a, b, c, d
    read (line, *) a2, b2, c2, d2
    if (a2 /= a .or. b2 /= b .or. c2 /= c .or. d2 /= d) error stop 1
    write (line, 10) a, b, c, d
    read (line, 10) a2, b2, c2, d2
    if (a2 /= a .or. b2 /= b .or. c2 /= c .or. d2 /= d) error stop 2
    a = a * (-2.4)
    b = b * (-1217d0)
    c = c * (-1.7e49_10)
    d = d * (-1.7e49_16)
  end do
10 format (es16.8, e26.17e3, es30.20e4, g50.36e4)

  line = '0.1'
  read (line, *, round='up') b
  read (line, *, round='down') b2
  if (b - b2 /= spacing(b2)) error stop 3
end program
