//! The command line, as a build uses it.

use std::process::Command;

struct Folder(tempfile::TempDir);

struct Answer {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Folder(folder)
    }

    fn execute(&self, program: &str, arguments: &str) -> Answer {
        let output =
            Command::new(program).args(arguments.split_whitespace()).current_dir(self.0.path()).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Answer { status: output.status.code(), out, err }
    }

    fn oxfort(&self, arguments: &str) -> Answer {
        self.execute(env!("CARGO_BIN_EXE_oxfort"), arguments)
    }

    #[track_caller]
    fn build(&self, arguments: &str) -> String {
        let answer = self.oxfort(arguments);
        assert_eq!(answer.status, Some(0), "{}", answer.err);
        answer.out
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, reason: &str) {
        let answer = self.oxfort(arguments);
        assert_eq!(answer.status, Some(1), "{}", answer.err);
        assert!(answer.err.contains(reason), "{}", answer.err);
    }

    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

const MODULE: (&str, &str) = (
    "m.f90",
    "module m\ninteger :: base = 40\ncontains\ninteger function answer()\nanswer = base + 2\nend function\nend module\n",
);
const USER: (&str, &str) = ("p.f90", "use m\nprint '(i0)', answer()\nend\n");

#[test]
fn files_compile_separately() {
    let folder = Folder::with(&[MODULE, USER]);
    std::fs::create_dir(folder.0.path().join("modules")).unwrap();
    folder.build("-c -g m.f90 -J modules");
    folder.refuses("-c p.f90", "p.f90:1:");
    folder.build("-O2 -g p.f90 m.o -Imodules -o p");
    assert_eq!(folder.execute("./p", "").out, "42\n");
}

#[test]
fn a_shared_library_links_by_name() {
    let folder = Folder::with(&[MODULE, USER]);
    folder.build("-shared -fPIC m.f90 -o libm_test.so");
    folder.build("p.f90 -L. -lm_test -Wl,-rpath,$ORIGIN");
    assert_eq!(folder.execute("./a.out", "").out, "42\n");
}

#[test]
fn run_passes_on_arguments_and_status() {
    let text = "character(8) word\ncall get_command_argument(1, word)\nprint '(a)', trim(word)\nstop 3\nend\n";
    let folder = Folder::with(&[("p.f90", text)]);
    let answer = folder.oxfort("run p.f90 -- hello");
    assert_eq!((answer.status, answer.out.as_str()), (Some(3), "hello\n"));
    assert_eq!(folder.names(), ["p.f90"]);
}

#[test]
fn a_failed_run_leaves_no_output() {
    let folder = Folder::with(&[("bad.f90", "x = (\nend\n"), ("unlinked.f90", "call nowhere\nend\n")]);
    folder.refuses("-c bad.f90", "bad.f90:1:");
    folder.refuses("unlinked.f90 -o p", "nowhere_");
    assert_eq!(folder.names(), ["bad.f90", "unlinked.f90"]);
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::with(&[("p.f90", "end\n"), ("bad.oxir", "(oxir 1 high)\n(funtcion)\n")]);
    folder.refuses("-fopenmp p.f90", "OpenMP is not supported");
    folder.refuses("-fopenac p.f90", "did you mean `-fopenacc`");
    folder.refuses("-march=z80 p.f90", "no known processor");
    folder.refuses("p.f90 -o p.f90", "overwrite an input");
    folder.refuses("missing.f90", "cannot read `missing.f90`");
    folder.refuses("bad.oxir", "bad.oxir:2:1: error");
}

#[test]
fn a_run_time_error_names_its_line() {
    let folder = Folder::with(&[("p.f90", "integer a(3)\ni = 4\na(i) = 0\nend\n")]);
    folder.build("-fcheck=bounds p.f90");
    let answer = folder.execute("./a.out", "");
    assert_eq!(answer.status, Some(2));
    assert!(answer.err.contains("p.f90:3") && answer.err.contains("'a' is 4"), "{}", answer.err);
}

#[test]
fn allocatables_vectorise_without_overlap_checks() {
    let text = "module m\nreal, allocatable :: a(:), b(:)\ncontains\nsubroutine s(n)\n\
                do i = 1, n\na(i) = a(i) + b(i)\nend do\nend subroutine\nend module\n";
    let code = Folder::with(&[("m.f90", text)]).build("-O2 -march=x86-64-v3 --emit=llvm m.f90");
    assert!(code.contains("<8 x float>") && !code.contains("memcheck"), "{code}");
}

#[test]
fn vector_mathematics_is_for_compute_regions() {
    let text = "subroutine s(a, n)\nreal a(n)\n!$acc parallel loop\ndo i = 1, n\na(i) = exp(a(i))\nend do\nend\n";
    let folder = Folder::with(&[("s.f90", text)]);
    assert!(folder.build("-O2 -march=x86-64-v3 -fopenacc -S s.f90 -o -").contains("_ZGVdN8v_expf"));
    assert!(!folder.build("-O2 -march=x86-64-v3 -S s.f90 -o -").contains("_ZGV"));
}

const REGIONS: (&str, &str) = (
    "regions.f90",
    "real :: a(99), s = 0\na = 1\ndo k = 1, 3\n!$acc kernels\ndo i = 1, 99\ns = s + a(i)\nend do\n\
     do j = 2, 99\na(j) = a(j - 1)\nend do\n!$acc end kernels\nend do\nend\n",
);

#[test]
fn remarks_say_how_each_loop_runs() {
    let said = Folder::with(&[REGIONS]).oxfort("-fopenacc -Minfo=accel -c regions.f90").err;
    for remark in [
        "implied: copy(a, s)",
        "the loop over `i` runs in parallel, on gangs and their lanes; implied reduction(+:s)",
        "the loop over `j` runs in order: one iteration may write a part of `a` that another uses",
    ] {
        assert!(said.contains(remark), "{said}");
    }
}

#[test]
fn profiles_count_each_run_of_a_region() {
    let folder = Folder::with(&[REGIONS]);
    folder.build("-fopenacc regions.f90");
    let table = folder.execute("env", "OXFORT_ACC_TIME=1 OXFORT_ACC_TRACE=trace.json ./a.out").err;
    let row = table.lines().find(|row| row.ends_with("regions.f90:4")).expect(&table);
    assert_eq!(row.split_whitespace().nth(2), Some("3"));
    let trace = std::fs::read(folder.0.path().join("trace.json")).unwrap();
    let events: Vec<serde_json::Value> = serde_json::from_slice(&trace).unwrap();
    assert_eq!(events.iter().filter(|event| event["name"] == "regions.f90:4" && event["ph"] == "X").count(), 3);
}

#[test]
fn gfortrans_module_files_are_read() {
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/gfortran-modules");
    let folder = Folder::with(&[("polymorphic.f90", "use library\ntype(object) :: x\nend\n")]);
    std::fs::create_dir(folder.0.path().join("unused")).unwrap();
    folder.build(&format!("-c {sources}/library.f90 -J unused"));
    for version in [15, 16] {
        folder.build(&format!("{sources}/user.f90 library.o -I {sources}/{version} -o user"));
        assert_eq!(folder.execute("./user", "").status, Some(0));
        folder.refuses(
            &format!("-c polymorphic.f90 -I {sources}/{version}"),
            "a type with type-bound or final procedures",
        );
    }
}
