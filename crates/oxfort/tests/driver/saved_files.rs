//! Sources and data as people really save them give the same result as clean ones, or a message that names the cause.

use crate::folder::Folder;

const FREE: &str = "\
program p ! comment
#define TWO 1 + \\
  1
  include 'a.inc'
#include \"b.h\"
  character(*), parameter :: s = 'ab&
     &cd'
  !$acc parallel loop &
  !$acc reduction(+:n)
  do i = 1, TWO
    n = n + i + & ! comment

      & k
  end do
  print 10, s, n, J
10 format(a, &
    2i3)
end
";

const FIXED: &str = "\
C     comment
      program p
      include 'a.inc'
      character*60 s
      data s/'ab
     1cd'/
C$ACC PARALLEL LOOP
C$ACC&REDUCTION(+:N)
      do 20 i = 1, 2

      n = n + i +
     1    k
   20 continue
      print 10, s(1:2), s(59:), n, 4
   10 format(2a, 2i3)
      end
";

type Habit = fn(&str) -> Vec<u8>;

const HABITS: [(&str, Habit); 8] = [
    ("clean", |text| text.into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("no last newline", |text| text.trim_end().into()),
    ("Latin-1", |text| text.replace("comment", "caf~").bytes().map(|it| if it == b'~' { 0xe9 } else { it }).collect()),
    ("blank lines at the end", |text| format!("{text}\n  \n").into()),
    ("CRLF and no last newline", |text| text.trim_end().replace('\n', "\r\n").into()),
];

const SOURCE_HABITS: [(&str, Habit); 4] = [
    ("form feeds", |text| format!("\x0c{}\x0c\n", text.replace("\n\n", "\n\x0c\n")).into()),
    ("control-Z", |text| format!("{text}\x1a").into()),
    ("CRLF twice over", |text| text.replace('\n', "\r\r\n").into()),
    ("tabs", |text| text.replace("\n     1", "\n\t1").replace("\n      ", "\n\t").replace("0 ", "0\t").into()),
];

fn save(folder: &Folder, habit: Habit, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, text)| std::fs::write(folder.path(name), habit(text)).unwrap());
}

const INCLUDED: [(&str, &str); 2] = [("a.inc", "      parameter (k = 3)\n      data n/0/\n"), ("b.h", "#define J 4\n")];

#[test]
fn sources_compile_alike() {
    let folder = Folder::with(&[]);
    for (name, text) in [("p.F90", FREE), ("p.f", FIXED), ("p.FOR", FIXED)] {
        let compiled = |habit| {
            save(&folder, habit, &[(name, text), INCLUDED[0], INCLUDED[1]]);
            // A tab moves the columns that the IR records.
            let ir = folder.build(&format!("-fopenacc --emit=ir {name}"));
            Vec::from_iter(ir.lines().filter(|line| !line.contains(&format!("\"{name}\" "))).map(str::to_owned))
        };
        let clean = compiled(HABITS[0].1);
        assert_eq!(folder.shell(&format!("$FC -fopenacc {name} && ./a.out")), "abcd  9  4\n");
        for (what, habit) in HABITS.into_iter().chain(SOURCE_HABITS) {
            assert_eq!(compiled(habit), clean, "{name} with {what}");
        }
    }
}

#[test]
fn sequence_numbers_accents_and_spaces_do_no_harm() {
    let numbered = String::from_iter(FIXED.lines().zip(1..).map(|(line, number)| format!("{line:72}SEQ{number:05}\n")));
    let folder = Folder::with(&[("été 2/Mon Modèle.F", &numbered), ("des données/a.inc", INCLUDED[0].1)]);
    let script = "$FC -g -I 'des données' -c 'été 2/Mon Modèle.F' && $FC 'Mon Modèle.o' -o 'é é' && './é é'";
    assert_eq!(folder.shell(script), "abcd  9  4\n");
}

#[test]
fn a_string_keeps_its_latin_1() {
    let folder = Folder::with(&[]);
    std::fs::write(folder.path("p.F90"), b"print '(2i4)', len('caf\xe9'), ichar('\xe9')\nend").unwrap();
    assert_eq!(folder.shell("$FC p.F90 && ./a.out"), "   4 233\n");
}

#[test]
fn what_cannot_be_read_is_named() {
    let folder = Folder::with(&[("space.f90", "x =\u{a0}1\nend\n"), ("minus.f90", "x = 2 − 1\nend\n")]);
    std::fs::write(folder.path("wide.f90"), b"\xff\xfee\0n\0d\0").unwrap();
    folder.refuses("-c space.f90", "space.f90:1:4: error: a no-break space can stand only in a comment");
    folder.refuses("-c minus.f90", "`−` (U+2212) can stand only in a comment");
    folder.refuses("-c wide.f90", "saved as UTF-16");
}

#[test]
fn data_reads_alike() {
    let program = "
        character(4) :: s
        real :: x(3)
        namelist /g/ s, x, k
        open (10, file='list')
        read (10, *) s
        read (10, *) x, k
        read (10, *, iostat=more) k
        print 1, s, x, k, more
        read '(i3)', k
        read '(3f4.1)', x
        read (*, '(a)', advance='no', size=length, iostat=more) s
        print 1, s, x, k, length
        open (10, file='group')
        read (10, g)
        print 1, s, x, k
        1 format (a, 3f4.1, 2i3)
        end\n";
    let data = [
        ("list", "'ab'\n\n1.5\t2.5\n\n3.5,\n7\n"),
        ("fields", " 12\n 1.5 2.5\nend\n"),
        ("group", "! comment\n\n&g s='a\nb'\n\n x = 1, 2, ! comment\n\t3\n k=4\n/\n"),
    ];
    let folder = Folder::with(&[("p.f90", program)]);
    folder.build("p.f90");
    for (what, habit) in HABITS {
        save(&folder, habit, &data);
        let expected = "ab   1.5 2.5 3.5  7 -1\nend  1.5 2.5 0.0 12  3\nab   1.0 2.0 3.0  4\n";
        assert_eq!(folder.shell("./a.out < fields"), expected, "{what}");
    }
}
