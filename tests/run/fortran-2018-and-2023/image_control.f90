! flags: -fcoarray=single
! Atomics, events, locks, teams and collectives keep their meaning with one image.
program control
  use iso_fortran_env
  implicit none
  integer(atomic_int_kind) :: atom[*], old
  type(event_type) :: event[*]
  type(lock_type) :: door[*]
  type(team_type) :: team
  integer :: n, stat
  logical :: acquired

  stat = -1
  sync all (stat=stat)
  sync images (*)
  if (stat /= 0) error stop 1

  call atomic_define(atom, 12)
  call atomic_fetch_add(atom[1], 3, old)
  call atomic_xor(atom, 1)
  if (old /= 12) error stop 2
  call atomic_cas(atom, old, 14, 20)
  call atomic_ref(n, atom)
  if (old /= 14 .or. n /= 20) error stop 3

  do n = 1, 3
    event post (event[1])
  end do
  event wait (event, until_count=2)
  call event_query(event, n)
  if (n /= 1) error stop 4 ! only Oxfort: gfortran 16 takes every post, not UNTIL_COUNT of them (11.7.8)

  lock (door, acquired_lock=acquired)
  lock (door, stat=stat)
  if (.not. acquired .or. stat /= stat_locked) error stop 5 ! only Oxfort: gfortran 16 gives no STAT_LOCKED (11.7.10)
  unlock (door)

  form team (4, team)
  change team (team)
    critical
      n = team_number()
    end critical
  end team
  call co_sum(n)
  if (n /= 4 .or. team_number() /= -1) error stop 6
end program
