//! The limits that the manual states: what is within one compiles, and what is past it is refused with a place.
//! Every run has a cap on its memory and its CPU time, which only a runaway reaches.

use crate::folder::Folder;

const CAPPED: &str = "ulimit -v 3000000; ulimit -t 120; $FC -c";

#[track_caller]
fn accepts(folder: &Folder, source: &str) {
    folder.write("in.F90", source);
    folder.shell(&format!("{CAPPED} in.F90"));
}

#[track_caller]
fn refuses(folder: &Folder, source: &str, reason: &str) {
    folder.write("in.F90", source);
    let said = folder.shell(&format!("{CAPPED} in.F90 2>&1; [ $? = 1 ]"));
    let first = said.lines().next().unwrap();
    let (place, message) = first.split_once(": error: ").unwrap();
    assert!(place.split(':').skip(1).filter(|number| number.parse::<u32>().is_ok()).count() == 2, "{first}");
    assert!(said.contains(reason), "{message}");
}

#[track_caller]
fn limit(most: usize, source: impl Fn(usize) -> String, reason: &str) {
    let folder = Folder::with(&[]);
    accepts(&folder, &source(most));
    refuses(&folder, &source(most + 1), reason);
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

#[test]
fn names_and_nesting() {
    limit(63, |n| format!("{} = 1\nend\n", "x".repeat(n)), "at most 63 characters");
    limit(256, |n| format!("x = {}y{}\nend\n", "(".repeat(n), "+1)".repeat(n)), "nests more than 256 deep");
    limit(499, |n| format!("{}{}end\n", "if (x > 0) then\n".repeat(n), "end if\n".repeat(n)), "more than 500 deep");
    limit(20_032, |n| format!("x = y{}\nend\n", "+y".repeat(n)), "more than 20000 operations");
    let shifts = format!("real a(9)\na = {}a{}\nend\n", "cshift(".repeat(100), ", 1)".repeat(100));
    accepts(&Folder::with(&[]), &shifts);
}

#[test]
fn includes() {
    let folder = Folder::with(&[("200.h", "x = 1\n"), ("twice40.h", ""), ("big.h", &"!".repeat(1 << 20))]);
    for n in 0..200 {
        folder.write(&format!("{n}.h"), &format!("include '{}.h'\n", n + 1));
    }
    accepts(&folder, "include '1.h'\nend\n");
    refuses(&folder, "include '0.h'\nend\n", "includes nest more than 200 deep");
    for n in 0..40 {
        folder.write(&format!("twice{n}.h"), &format!("#include \"twice{}.h\"\n", n + 1).repeat(2));
    }
    refuses(&folder, "#include \"twice0.h\"\nend\n", "at most 50000 files and 128 MiB");
    refuses(&folder, &"include 'big.h'\n".repeat(200), "at most 50000 files and 128 MiB");
}

#[test]
fn macros() {
    let nested = |n| format!("{}#define M{n} 1\nx = M1\nend\n", lines(n, |k| format!("#define M{k} M{}", k + 1)));
    limit(500, nested, "macros nest more than 500 deep");
    limit(256, |n| format!("#if {}1{}\n#endif\nend\n", "(".repeat(n), ")".repeat(n)), "more than 256 deep");
    let folder = Folder::with(&[]);
    let doubling = lines(40, |k| format!("#define D{} D{k}+D{k}", k + 1));
    refuses(&folder, &(doubling + &"x = D40\n".repeat(1000)), "this line's macros make more than 4 MiB");
    let dropping = format!("#define NOTHING(x)\n#define WIDE NOTHING({})\n", " ".repeat(1 << 20));
    refuses(&folder, &(dropping + &"WIDE\n".repeat(40)), "this file's macros make more than 32 MiB");
}

#[test]
fn constants() {
    let folder = Folder::with(&[]);
    let doubling = lines(40, |k| format!("character(*), parameter :: s{} = s{k}//s{k}", k + 1));
    for (declarations, reason) in [
        ("integer, parameter :: a(2000000000) = 1", "at most 67108864 elements"),
        ("integer :: a(2000000000) = [(i, i = 1, 2000000000)]", "at most 4194304 values"),
        ("integer, parameter :: a(*) = [((1, i = 1, 0), j = 1, 2000000000)]", "at most 4194304 values"),
        ("integer a(50000000)\ndata (a(i), i = 1, 50000000) /50000000*1/", "at most 4194304 values"),
        ("integer a(500000000)\ndata a /500000000*1/", "at most 1 GiB"),
        ("character(*), parameter :: s = repeat('x', 2000000000)", "67108864 characters"),
        (&format!("character(*), parameter :: s0 = 'x'\n{doubling}"), "67108864 characters"),
        ("integer, parameter :: a(2000, 2000) = 1, b(2000, 2000) = matmul(a, a)", "16777216 products"),
    ] {
        refuses(&folder, &format!("{declarations}\nend\n"), reason);
    }
    accepts(&folder, "integer a(2000000000)\ndata a /2000000000*0/\nend\n");
}

#[test]
fn running_out_of_memory_is_an_error() {
    let folder = Folder::with(&[("in.f90", "integer :: a(250000000) = 1\nprint *, a\nend\n")]);
    let said = folder.shell("ulimit -v 1000000; $FC -c in.f90 2>&1; [ $? = 1 ]");
    assert_eq!((&*said, folder.names()), ("oxfort: error: out of memory\n", vec!["in.f90".to_owned()]));
}
