! only Oxfort: gfortran 16 has no NOTIFY WAIT.
! The specifiers of image selectors, and the coarrays that CHANGE TEAM names.
program teams
  use iso_fortran_env
  implicit none
  integer :: values(2)[*], status
  type(notify_type) :: arrived[*]
  type(team_type) :: all

  status = -1
  values(1)[1, notify=arrived] = 5
  values(2)[1, stat=status, notify=arrived] = 6
  if (status /= 0) error stop 1
  notify wait (arrived, until_count=2, stat=status)
  if (status /= 0) error stop 2
  notify wait (arrived, stat=status)
  if (status == 0) error stop 3

  form team (3, all)
  change team (all, last[-1:1, 4:*] => values(2), stat=status)
    if (any(lcobound(last) /= [-1, 4]) .or. ucobound(last, 1) /= 1 .or. status /= 0) error stop 4
    if (any(this_image(last, all) /= [-1, 4]) .or. image_index(last, [-1, 4], team_number=3) /= 1) error stop 5
    last[-1, 4, team=all] = last + 1
  end team
  if (any(values /= [5, 7])) error stop 6
end program
