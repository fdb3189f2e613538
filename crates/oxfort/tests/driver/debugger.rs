//! What GDB can show of a program that was compiled with `-g`.

use crate::folder::Folder;

const PROGRAM: &str = "module state
  type :: particle
    real :: mass
    integer, allocatable :: tags(:)
    character(:), allocatable :: label
    type(particle), pointer :: next => null()
  end type
  integer :: steps = 12
contains
  subroutine advance(field, title, p, n, work)
    real, intent(inout) :: field(0:, :)
    character(*), intent(in) :: title
    type(particle), intent(in) :: p
    integer :: n, work(n)
    field = field + p%mass
    !$acc parallel loop
    do i = 1, n
      work(i) = i*steps
    end do
  end subroutine
end module
program simulate
  use state
  real, allocatable :: grid(:, :)
  character(:), allocatable :: word
  complex :: z = (1, 2)
  logical :: done = .true.
  integer :: work(3) = 7
  type(particle) :: p
  word = 'hello'
  grid = reshape([(real(i), i=1, 8)], [4, 2])
  p = particle(0.5, [4, 5], 'ion')
  call advance(grid(::2, :), word, p, 3, work)
end program
";

#[test]
fn variables_print_as_the_source_declares_them() {
    let steps = [
        ("break advance", "line 15"),
        ("break p.f90:18", "line 18"),
        ("run", "field = field + p%mass"),
        ("print field", "= ((1, 3) (5, 7))"),
        ("print field(0, 2)", "= 5"),
        ("print title", "= 'hello'"),
        ("print p%tags", "= (4, 5)"),
        ("print p%label", "= 'ion'"),
        ("print work", "= (7, 7, 7)"),
        ("print steps", "= 12"),
        ("up", "simulate"),
        ("print grid", "= ((1, 2, 3, 4) (5, 6, 7, 8))"),
        ("print word", "= 'hello'"),
        ("print p%mass", "= 0.5"),
        ("continue", "work(i) = i*steps"),
        ("print i", "= 1"),
    ];
    let script: String = steps.iter().map(|(command, _)| format!("{command}\necho ###\\n\n")).collect();
    let folder = Folder::with(&[("p.f90", PROGRAM), ("script", &script)]);
    let printed =
        folder.shell("$FC -g -fopenacc p.f90 && ACC_NUM_CORES=1 gdb -q -nx -batch -x script ./a.out 2>&1 || true");
    let mut answers = printed.split("###");
    for (command, expected) in steps {
        assert!(answers.next().is_some_and(|answer| answer.contains(expected)), "{command}:\n{printed}");
    }
}
