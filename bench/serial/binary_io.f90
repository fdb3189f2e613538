! Unformatted files: small records, implied DO lists, sections and direct access.
program binary_io
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), allocatable :: field(:, :), back(:, :)
  real(dp) :: total, x
  integer :: n, unit, direct, pass, i, j, id

  n = 300 + command_argument_count()
  field = reshape([(sin(0.01_dp*i), i=1, n*n)], [n, n])
  back = 0*field
  total = 0
  open (newunit=unit, status='scratch', form='unformatted')
  open (newunit=direct, status='scratch', access='direct', recl=8*n)
  do pass = 1, 20
    rewind (unit)
    write (unit) ((field(i, j), i=1, n), j=1, n)
    write (unit) ((field(i, j), j=1, n, 2), i=1, n)
    do j = 1, n
      write (direct, rec=n + 1 - j) field(j, :)
      do i = 1, n, 3
        write (unit) i, field(i, j)
      end do
    end do
    rewind (unit)
    read (unit) ((back(i, j), i=1, n), j=1, n)
    read (unit) ((back(j, i), j=1, n, 2), i=1, n)
    do j = 1, n
      read (direct, rec=j) back(2:, j)
      do i = 1, n, 3
        read (unit) id, x
        total = total + id*x
      end do
    end do
    total = total + sum(back)
  end do
  print '(a, es24.15)', 'result', total
end program
