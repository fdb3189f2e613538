program selectors
  use iso_fortran_env
  type :: gate
    type(lock_type) :: lock
  end type
  type(gate) :: loose ! error: so it must be a coarray
  integer :: shared[*], status
  type(team_type) :: team
  data shared[1] /1/ ! error: cannot be coindexed
  status = shared[1, team=status] ! error: expected a team value
  status = shared[1, team=team, team_number=1] ! error: already has its TEAM
  shared[1, notify=shared] = 1 ! error: argument `notify`
  call take(shared[1]) ! error: must be a coarray
  sync all (stat=shared[1]) ! error: cannot be coindexed
  change team (team, other[*] => status) ! error: must be a coarray
  end team
contains
  subroutine take(x)
    integer :: x[*]
  end subroutine
end program
