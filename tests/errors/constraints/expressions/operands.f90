program operands
  implicit none
  type :: pair
    integer :: first, second = 0
  end type
  type(pair) :: p
  integer :: i, a(3), b(4)
  logical :: l
  i = 3000000000 ! error: too big for integer(4)
  i = 1_3 ! error: there is no integer kind 3
  i = 1/0 ! error: division by zero
  i = 1 + z'ff' ! error: a BOZ literal cannot stand here
  i = 'one' ! error: cannot convert character to integer(4)
  l = l == l ! error: the operator `==` is not defined for logical(4) and logical(4)
  i = -p ! error: the operator `-` is not defined for type(pair)
  i = i .plus. i ! error: the operator `.plus.` is not defined
  a = a + b ! error: must have extent 3 in dimension 1, but has 4
  i = (l ? 1 : 2.0) ! error: the operands of a conditional expression must agree
  a = [1, 2.0, 3] ! error: this item is real(4)
  print *, ['a', 'bc'] ! error: this item has length 2
  print *, [((i, i = 1, 2), i = 1, 2)] ! error: already the variable of an implied DO
  p = pair() ! error: the component `first` has no value
  p = pair(1, 2, 3) ! error: more values than type `pair` has components
  p = pair(1, first=2) ! error: the component `first` is given twice
end program
