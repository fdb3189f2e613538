! Each form of input and output.
include 'timing.inc'
module records
  implicit none
  type :: sample
    integer :: id = 7
    real :: value = 2.5
  end type
  real(8) :: x(100), s = 3.14159265358979d0, grid(100, 100)
  real :: f(100)
  integer :: k(100), m = 123456
  type(sample) :: samples(100)
  character(80) :: line
  character(3000) :: long
  namelist /settings/ m, s, k
end module

program files
  use records
  use timing
  implicit none
  integer :: text, binary, stream, direct, i, j

  suffix = ''
  x = [(1d3*sin(1d0*i), i=1, 100)]; f = x; k = 1000*x; grid = 1
  do while (again('write_integer')); write (line, '(i0)') m; end do
  do while (again('read_integer')); read (line, *) m; end do
  do while (again('write_fixed')); write (line, '(f12.6)') s; end do
  do while (again('read_fixed')); read (line, '(f12.6)') s; end do
  do while (again('write_mixed')); write (line, '(a, i8, 2x, es14.6, 1x, l1)') 'step', m, s, .true.; end do
  do while (again('write_general')); write (long, '(100(g0, 1x))') x; end do
  do while (again('write_exponent')); write (long, '(100e24.16)') x; end do
  do while (again('read_exponent')); read (long, '(100e24.16)') x; end do
  do while (again('write_hexadecimal')); write (long, '(100z9)') k; end do
  do while (again('write_list')); write (long, *) f; end do
  do while (again('read_list')); read (long, *) f; end do
  open (newunit=text, status='scratch')
  open (newunit=binary, status='scratch', form='unformatted')
  open (newunit=stream, status='scratch', access='stream')
  open (newunit=direct, status='scratch', access='direct', recl=800)
  do while (again('write_lines')); rewind (text); do i = 1, 1000; write (text, '(a)') 'a line of some words'; end do; end do
  do while (again('read_lines')); rewind (text); do i = 1, 1000; read (text, '(a)') line; end do; end do
  do while (again('read_letters')); rewind (text); do i = 1, 20; read (text, '(a)', advance='no') line(1:1); end do; end do
  do while (again('backspace')); rewind (text); do i = 1, 100; read (text, *); read (text, *); backspace (text); end do; end do
  do while (again('write_pieces')); rewind (text); do i = 1, 1000; write (text, '(i7)', advance='no') i; end do; end do
  do while (again('write_namelist')); rewind (text); do i = 1, 20; write (text, settings); end do; end do
  do while (again('read_namelist')); rewind (text); do i = 1, 20; read (text, settings); end do; end do
  do while (again('write_records')); rewind (binary); do i = 1, 1000; write (binary) i, s; end do; end do
  do while (again('read_records')); rewind (binary); do i = 1, 1000; read (binary) m, s; end do; end do
  do while (again('write_structures')); rewind (binary); do i = 1, 100; write (binary) samples; end do; end do
  do while (again('write_pairs')); rewind (binary); do j = 1, 100; write (binary) (k(i), x(i), i=1, 100); end do; end do
  do while (again('write_implied')); rewind (binary); write (binary) ((grid(i, j), i=1, 100), j=1, 100); end do
  do while (again('read_across')); rewind (binary); read (binary) ((grid(i, j), j=1, 100), i=1, 100); end do
  do while (again('write_stream')); rewind (stream); do i = 1, 10000; write (stream) s; end do; end do
  do while (again('read_stream')); rewind (stream); do i = 1, 10000; read (stream) s; end do; end do
  do while (again('read_at')); do i = 1, 100; read (stream, pos=1 + 8*mod(i*3571, 10000)) s; end do; end do
  do while (again('write_direct')); do i = 1, 500; write (direct, rec=1 + mod(i*173, 500)) x; end do; end do
  do while (again('read_direct')); do i = 1, 500; read (direct, rec=1 + mod(i*173, 500)) x; end do; end do
  do while (again('inquire')); inquire (text, recl=i); end do
  do while (again('open_close')); open (newunit=i, status='scratch'); close (i); end do
end program
