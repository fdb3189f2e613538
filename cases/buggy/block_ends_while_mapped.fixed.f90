! The corrected twin of block_ends_while_mapped.f90.
program main
  implicit none
  call solve()
  print '(a)', 'ok'
contains
  subroutine solve()
    integer :: total
    block
      integer :: work(16)
      work = 1
      !$acc enter data copyin(work)
      !$acc serial copyout(total)
      total = sum(work)
      !$acc end serial
      !$acc exit data delete(work)
    end block
    if (total /= 16) error stop 1
  end subroutine
end program
