//! Random loop nests under random legal directives must give what they give with no directives.
//!
//! The arithmetic is in integers, so every schedule has one right answer. `OXFORT_TEST_SEEDS=FIRST..END` tries others.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;

const NESTS_IN_A_PROGRAM: usize = 12;
const INDICES: [&str; 3] = ["k", "j", "i"];
const LEVELS: [&str; 3] = ["gang", "worker", "vector"];

/// What an iteration does, with the clauses that it needs. It owns `a(i,j,k)` and `p(i,j,k)`, and only reads `b`.
const STEPS: [(&str, &str); 17] = [
    ("a(i,j,k) = a(i,j,k) + b(i,j,k) + i - 2*j + 3*k", ""),
    ("p(i,j,k) = ieor(p(i,j,k), b(i,j,k) + offset)", ""),
    ("t = b(i,j,k)*3 + k\nif (t > 9) t = t - j\na(i,j,k) = a(i,j,k) - t", ""),
    ("u = i\ndo m = 1, n\nu = mod(u*3 + c(i,m), 1009)\nend do\na(i,j,k) = a(i,j,k) + u", "private(u)"),
    ("do m = b(i,j,k) + 1, n\nc2 = c(i,m)\np(i,j,k) = p(i,j,k) + c2*m\nend do", ""),
    ("do m = n, b(i,j,k) + 1, -1\na(i,j,k) = mod(2*a(i,j,k) + c(i,m), 997)\nend do", ""),
    (
        "if (b(i,j,k) > 3) then\nv = 0\ndo m = 1, n\nif (c(i,m) == 2) cycle\nv = v + c(i,m)\nend do\nelse\nv = -j\nend if\n\
         p(i,j,k) = p(i,j,k) + v",
        "",
    ),
    ("do m = 1, 20\nw(m) = c(i,m) + k\nend do\na(i,j,k) = a(i,j,k) + w(b(i,j,k) + 1) + sum(w)", "private(w)"),
    (
        "dynamic(:) = c(i,:n) - j\ndo m = 2, n\ndynamic(m) = dynamic(m) + dynamic(m-1)\nend do\np(i,j,k) = dynamic(n)",
        "private(dynamic)",
    ),
    ("total = total + b(i,j,k) - k", "reduction(+:total)"),
    ("do m = 1, n\nsecond = second - c(i,m)\nend do", "reduction(+:second)"),
    ("if (b(i,j,k) + i*j > most) most = b(i,j,k) + i*j", "reduction(max:most)"),
    ("bits = ieor(bits, i*j + k)\nseen = seen .or. i == j + 7", "reduction(ieor:bits) reduction(.or.:seen)"),
    ("bins(b(i,j,k)) = bins(b(i,j,k)) + j", "reduction(+:bins)"),
    ("!$acc atomic\ncounts(b(i,j,k)) = counts(b(i,j,k)) + 1", ""),
    ("if (mod(i + j, 5) == 0) cycle", ""),
    ("a(i,j,k) = a(i,j,k) + twice(b(i,j,k))", ""),
];

const PROGRAM: &str = "
program test
  use nests
  implicit none
  integer, allocatable :: a(:,:,:), b(:,:,:), c(:,:)
  integer, allocatable, target :: wide(:,:,:)
  integer :: i
  a = reshape([(mod(i*7, 11), i=1,70*20*20)], [70,20,20])
  b = mod(a*a + cshift(a, 3), 10)
  c = reshape([(mod(i*i, 5), i=1,70*20)], [70,20])
  allocate(wide(140,20,20), source=1)
";

const DECLARATIONS: &str = "(a, b, c, p, n)
  integer, allocatable :: a(:,:,:)
  integer, intent(in) :: n, b(70,20,20), c(:,:)
  integer :: p(:,:,:)
  integer :: i, j, k, m, t, u, v, c2, offset, total, second, most, bits, w(20), dynamic(n), bins(0:9), counts(0:9)
  logical :: seen
  offset = n; total = 5; second = 0; most = 3; bits = 1; seen = .false.; bins = 1; counts = 0
";

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    rng.choice(choices).unwrap()
}

fn bounds(rng: &mut Rng, index: &str) -> &'static str {
    match index {
        "i" => pick(rng, &["1, 70", "1, size(p, 1)", "2, 3*n + 30", "69, 1, -1", "1, 70, 3", "j, 60", "n, n"]),
        _ => pick(rng, &["1, n", "1, 20", "2, n - 1", "n, 1, -2", "1, 19, n - 9", "3, n - 9", "1, n", "5, n - 20"]),
    }
}

/// The clauses that say how the next `depth` loops run. They use levels from `free` on, and say which are left.
fn schedule(rng: &mut Rng, is_kernels: bool, free: &mut usize, depth: usize) -> String {
    let mut clauses = match (depth, rng.bool()) {
        (1, _) => String::new(),
        (_, true) => format!("collapse({depth})"),
        (_, false) => format!("tile({})", ["4", "*", "33"][..depth].join(",")),
    };
    for (level, name) in LEVELS.iter().enumerate().skip(*free) {
        if rng.bool() {
            *free = level + 1;
            clauses +=
                &format!(" {name}{}", if level == 0 { pick(rng, &["", "", "(static:3)", "(static:*)"]) } else { "" });
        }
    }
    clauses
        + " "
        + if is_kernels {
            pick(rng, &["independent", "independent", "auto", ""])
        } else {
            pick(rng, &["", "independent"])
        }
}

fn nest(rng: &mut Rng, name: &str) -> String {
    let mut steps = STEPS.to_vec();
    rng.shuffle(&mut steps);
    steps.truncate(rng.usize(1..=4));
    let needed =
        |kind: &str| Vec::from_iter(steps.iter().map(|step| step.1).filter(|it| it.starts_with(kind))).join(" ");
    let construct = pick(rng, &["parallel", "parallel", "parallel", "kernels", "kernels", "serial"]);
    let data =
        pick(rng, &["", "copy(a) copyin(b, c)", "copy(a, p, counts) copyin(n)", "copy(total, most, a(:,:,1:20))"]);
    let gangs =
        if construct == "serial" { "" } else { pick(rng, &["", "num_gangs(3)", "num_gangs(n)", "num_gangs(50)"]) };
    let options = pick(rng, &["", "", "async(1)", "if(n > 0)", "if(n < 0)"]);
    let headers: Vec<_> = INDICES.iter().map(|index| (index, bounds(rng, index))).collect();

    // What the host writes within a data construct would be lost.
    let enclosing = if options == "if(n < 0)" { "copyin(b)" } else { pick(rng, &["copyin(b)", "copy(p, bins)"]) };
    let mut text = format!("subroutine {name}{DECLARATIONS}!$acc data {}\n", enclosing);
    let region_reductions = if construct == "kernels" { String::new() } else { needed("reduction") };
    text += &format!("!$acc {construct} {data} {gangs} {options} &\n!$acc {region_reductions}\n");
    // Some loop must be shared among the gangs, or each of them would run the whole nest.
    let (mut next, mut free) = (0, 0);
    while next < headers.len() {
        let rectangular = headers[next..].iter().take_while(|(_, bounds)| !bounds.starts_with('j')).count();
        let depth = rng.usize(1..=rectangular.max(1));
        let clauses = match (next, rng.u8(..5)) {
            (1.., 0) => "seq".to_owned() + &if depth > 1 { format!(" collapse({depth})") } else { String::new() },
            _ => schedule(rng, construct == "kernels", &mut free, depth),
        };
        let privates = if next + depth == headers.len() { needed("private") } else { String::new() };
        text += &format!("!$acc loop {clauses} {privates} &\n!$acc {}\n", needed("reduction"));
        for (index, bounds) in &headers[next..next + depth] {
            text += &format!("do {index} = {bounds}\n");
        }
        next += depth;
    }
    text.extend(steps.iter().flat_map(|step| [step.0, "\n"]));
    text + &format!(
        "end do\nend do\nend do\n!$acc end {construct}\n!$acc wait\n!$acc end data\n\
         print *, '{name}', digest(a), digest(p), total, second, most, bits, seen, bins, counts\nend subroutine\n"
    )
}

fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut text = String::from(
        "module nests\nimplicit none\ncontains\n\
         pure integer function twice(x)\n!$acc routine seq\ninteger, intent(in) :: x\ntwice = 2*x\nend function\n\
         integer(8) function digest(x)\ninteger :: x(:,:,:), i\n\
         digest = sum(reshape(x, [size(x)])*[(1_8 + mod(i, 977), i=1,size(x))])\nend function\n",
    );
    let mut calls = String::new();
    for name in (0..NESTS_IN_A_PROGRAM).map(|number| format!("nest{number}")) {
        text += &nest(&mut rng, &name);
        calls += &format!(
            "call {name}(a, b, c, wide({},:,:), {})\n",
            pick(&mut rng, &[":70", ":70", "::2"]),
            rng.u8(10..=13)
        );
    }
    format!("{text}end module{PROGRAM}{calls}end program\n").replace(" &\n!$acc \n", "\n")
}

fn output(command: &mut Command, folder: &Path) -> String {
    let output = command.current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_schedule_gives_the_sequential_result() {
    let seeds = std::env::var("OXFORT_TEST_SEEDS").unwrap_or("0..4".into());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        // It stays after a failure, for whoever looks into that.
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("schedules-{seed}"));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("nests.f90"), program(seed)).unwrap();
        let build =
            |flags: &[&str]| output(Command::new(env!("CARGO_BIN_EXE_oxfort")).arg("nests.f90").args(flags), &folder);
        let run = |threads: &str| output(Command::new(folder.join("a.out")).env("ACC_NUM_CORES", threads), &folder);

        build(&["-O0"]);
        let expected = run("1");
        assert_eq!(expected.lines().count(), NESTS_IN_A_PROGRAM);
        for flags in [
            &["-acc=host"][..],
            &["-acc=multicore"],
            &["-acc=multicore", "-O2", "-march=native"],
            &["-acc=gpu-sim", "-O1"],
        ] {
            build(flags);
            for threads in if flags[0] == "-acc=multicore" { &["1", "2", "7"][..] } else { &["2"] } {
                for (found, expected) in run(threads).lines().zip(expected.lines()) {
                    assert_eq!(found, expected, "{} with {flags:?} on {threads} threads", folder.display());
                }
            }
        }
        std::fs::remove_dir_all(&folder).unwrap();
    }
}
