subroutine branches(n)
  go to 10 ! error: no statement has the label 10
  go to 20 ! error: cannot go to the FORMAT statement 20
  go to 30 ! error: cannot go into a construct
  go to 40 ! warning: a branch into a construct is not standard
20 format (i1)
  do i = 1, n
30  i = 2 ! error: `i` cannot be changed inside the loop that it counts
  end do
  choice: if (n > 0) then
40  cycle choice ! error: CYCLE must name a DO loop
  end if choice
  exit ! error: EXIT is not inside a DO loop
  do concurrent (i = 1:n)
    if (i == 1) exit ! error: EXIT cannot leave DO CONCURRENT
    if (i == 2) return ! error: RETURN cannot leave DO CONCURRENT
    if (i == 3) go to 50 ! error: a branch cannot leave DO CONCURRENT
  end do
50 select case (n)
  case (1:5)
  case (5) ! error: this case overlaps another
  case ('a') ! error: this value is character
  end select
end subroutine
