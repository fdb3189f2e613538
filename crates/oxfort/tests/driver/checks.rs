//! The run-time checks, traps and backtraces.

use crate::folder::Folder;

/// What a program that must fail says on standard error.
fn complaint(flags: &str, text: &str) -> String {
    let folder = Folder::with(&[("p.f90", &text.replace("; ", "\n"))]);
    folder.build(&format!("{flags} p.f90"));
    let answer = folder.execute("./a.out", "");
    assert_ne!(answer.status, Some(0), "{text}");
    answer.err
}

#[test]
fn a_check_names_the_line_and_the_variable() {
    for (flags, text, message) in [
        (
            "bounds",
            "integer a(3); i = 4; a(i) = 0; end",
            "p.f90:3: run-time error: subscript 1 of 'a' is 4, outside its bounds 1:3",
        ),
        ("bounds", "character(2) s; i = 3; s(i:i) = 'x'; end", "the substring 3:3 is outside 's'"),
        ("bounds", "real a(3), b(4); n = 4; a = b(:n); end", "dimension 1 has the extents 3 and 4"),
        ("bounds", "real a(2,3); n = 2; print *, matmul(a, a(1,:n)); end", "has 3 columns, but its second 2 rows"),
        ("bounds", "real a(3); n = 2; print *, sum(a, mask=a(:n) > 0); end", "the extents 3 and 2"),
        ("bounds", "real a(2,3); n = 3; print *, cshift(a, 1, n); end", "DIM is 3, outside 1:2"),
        ("bounds", "real a(3); n = 2; print *, reshape(a, [n, n]); end", "needs 4 elements, but SOURCE has 3"),
        ("bounds", "real, pointer :: p(:), q(:); allocate(q(3)); p(0:3) => q; end", "has 4 elements, but its target"),
        ("bounds", "character(3) s; n = 3; print *, ['ab', s(:n)]; end", "constructor have the lengths 2 and 3"),
        (
            "bounds",
            "n = 1; call s(repeat('x', n)); end; subroutine s(t); character(2) t; end",
            "'t' has length 2, but its actual argument only 1",
        ),
        ("pointer", "real, pointer :: p => null(); p = 1; end", "p.f90:2: run-time error: 'p' is not associated"),
        ("pointer", "real, allocatable :: a(:); x = a(1); end", "'a' is not allocated"),
        ("pointer", "procedure(), pointer :: p => null(); call p; end", "'p' is not associated with a procedure"),
        ("do", "n = 0; do i = 1, 2, n; end do; end", "the step of the DO loop over 'i' is zero"),
        ("do", "do i = 1, 2; call s(i); end do; end; subroutine s(k); k = 9; end", "'i' changed from 1 to 9"),
        ("recursion", "call a; end; subroutine a; call b; end; subroutine b; call a; end", "'a' is called recursively"),
    ] {
        for flags in [format!("-fcheck={flags}"), "-O2 -fcheck=all".to_owned()] {
            let said = complaint(&flags, text);
            assert!(said.contains(message), "{flags} {text}: {said}");
        }
    }
}

#[test]
fn an_empty_array_that_lost_its_len_parameter_says_so() {
    let text = "type t(n); integer, len :: n; end type; class(*), allocatable :: a(:); allocate(t(7) :: a(0)); \
        select type (a); type is (t(*)); print *, a%n; end select; end";
    let said = complaint("-O2", text);
    assert!(said.contains("p.f90:8: run-time error: this array of size zero has not kept its LEN"), "{said}");
}

#[test]
fn a_trap_lists_the_calls_with_their_lines() {
    let text = "module m; contains; subroutine twice(x); x = 2*x; end; end; use m; call twice(y); end";
    let said = complaint("-g -finit-real=snan -ffpe-trap=invalid", text);
    let lines: Vec<_> = said.lines().collect();
    assert!(lines[0].contains("SIGFPE"), "{said}");
    assert!(lines[1].contains("in twice of module m at") && lines[1].contains("p.f90:4"), "{said}");
    assert!(lines[2].contains("in the main program at") && lines[2].contains("p.f90:8"), "{said}");
}

#[test]
fn stop_names_the_exceptions_that_signal() {
    let text = "use ieee_arithmetic; real, volatile :: x = 0; x = 1/x; stop 3; end";
    assert_eq!(
        complaint("", text),
        "note: these floating-point exceptions are signaling: IEEE_DIVIDE_BY_ZERO\nSTOP 3\n"
    );
    assert_eq!(complaint("-ffpe-summary=none", text), "STOP 3\n");
}

#[test]
fn a_crash_keeps_earlier_output() {
    let text = "real, pointer, volatile :: p => null()\nopen(1, file='log')\nwrite(1, '(a)') 'kept'\np = 1\nend\n";
    let folder = Folder::with(&[("p.f90", text)]);
    folder.build("p.f90");
    assert!(folder.execute("./a.out", "").err.contains("SIGSEGV"));
    assert_eq!(folder.read("log"), "kept\n");
}
