//! Big files, whose objects are made in parts, long procedures, which are cut into stretches, and large frames.

use crate::folder::Folder;

const PROCEDURES: usize = 120;

/// Each procedure uses what the parts must share: a counter behind a small function, a module variable, a constant,
/// COMMON, a type's routines and table, an internal procedure, and the procedure before it.
fn source() -> String {
    let procedure = |k: usize| {
        let padding: String =
            (1..=12).map(|j| format!("if (total < -{j}) print *, total*{k}, weights(total)\n")).collect();
        let counts = if k.is_multiple_of(60) { "call count()" } else { "" };
        format!(
            "subroutine p{k}()\nclass(cell), allocatable :: c\ninteger :: shared\ncommon /both/ shared\n{padding}\
             allocate (c, source=cell([{k}]))\ntotal = total + twice(c%first()) + weights(2)\ncall inner()\n{counts}\n\
             call p{}()\ncontains\nsubroutine inner()\nshared = shared + c%values(1)\nend subroutine\nend subroutine\n",
            k - 1
        )
    };
    format!(
        "module big\nimplicit none\ninteger :: total = 0, counted\ninteger, parameter :: weights(3) = [5, 7, 11]\n\
         type cell\ninteger, allocatable :: values(:)\ncontains\nprocedure :: first\nend type\ncontains\n\
         integer function first(c)\nclass(cell) :: c\nfirst = c%values(1)\nend function\n\
         integer function twice(n)\ninteger :: n\ntwice = 2*n\nend function\n\
         subroutine count()\ninteger :: calls = 0\ncalls = calls + 1\ncounted = calls\nend subroutine\n\
         subroutine p0()\nend subroutine\n{}end module\n",
        (1..=PROCEDURES).map(procedure).collect::<String>()
    )
}

#[test]
fn parts_make_one_object_whatever_the_threads() {
    let main =
        "use big\ninteger shared\ncommon /both/ shared\ncall p120()\nprint '(3(i0,1x))', total, counted, shared\nend\n";
    let rules = "all:\n\t+$$FC -O1 -g -c big.f90 -o served.o\n\t$$FC -O1 -g -c big.f90 -o unserved.o\n";
    let folder = Folder::with(&[("big.f90", &source()), ("main.f90", main), ("Makefile", rules)]);
    let answer = folder.oxfort("-v -O1 -g -c big.f90");
    assert!(answer.err.contains("/1.o"), "the file is not split: {}", answer.err);
    // `make` warns if a token is not given back.
    assert_eq!(folder.shell("make -s -j3 2>&1 && cmp big.o served.o && cmp big.o unserved.o"), "");
    assert_eq!(folder.shell("$FC main.f90 big.o && ./a.out").trim(), "15360 2 7260");
}

/// Scalars, arrays and jumps all cross the cuts, in a loop that holds the whole body.
#[test]
fn a_long_procedure_gives_the_same_in_stretches() {
    let step = |k: usize| {
        let sum: String = (1..12).map(|j| format!(" + mod(a({j})*{k}, {})", 100 + j)).collect();
        format!(
            "s = mod(s{sum}, 9973)\na({}) = s\nif (mod(s, 5) == 0) goto {k}\nt = t + s\n{k} call bump(u)\n\
             if (pass == 2 .and. {k} == 100) cycle\nif (pass == 3 .and. {k} == 250) goto 999\n",
            k % 11 + 1
        )
    };
    let source = format!(
        "integer :: a(11), s, t, u, pass\na = 1\ns = 0\nt = 0\nu = 0\ndo pass = 1, 5\n{}end do\n\
         999 print *, a, s, t, pass\nprint '(i0)', u\nend\nsubroutine bump(n)\nn = n + 1\nend\n",
        (1..=400).map(step).collect::<String>()
    );
    let folder = Folder::with(&[("long.f90", &source)]);
    assert!(folder.build("-O1 --emit=ir=outlined long.f90").contains(".stretch."));
    let [whole, cut] = ["-O0", "-O1"].map(|level| folder.shell(&format!("$FC {level} long.f90 && ./a.out")));
    assert!(whole.ends_with("\n750\n"), "{whole}");
    assert_eq!(whole, cut);
}

/// The loop that probes the stack overwrites a register, so no value may be in that yet.
#[test]
fn a_large_frame_is_made_before_anything_else() {
    let source = "subroutine s(n)\nreal, dimension(4000) :: a, b, c\nif (n < 1) return\ncall t(a, b, c)\nend\n";
    let folder = Folder::with(&[("s.f90", source)]);
    folder.build("-O2 -frecursive -S s.f90");
    let assembly = folder.read("s.s");
    assert!(assembly.find("%r11").unwrap() < assembly.find("(%rdi)").unwrap(), "{assembly}");
}
