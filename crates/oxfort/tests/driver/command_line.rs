//! The command line, as a build uses it.

use crate::folder::Folder;

const MODULE: (&str, &str) = (
    "m.f90",
    "module m\ninteger :: base = 40\ncontains\ninteger function answer()\nanswer = base + 2\nend function\nend module\n",
);
const USER: (&str, &str) = ("p.f90", "use m\nprint '(i0)', answer()\nend\n");

#[test]
fn files_compile_separately() {
    let folder = Folder::with(&[MODULE, USER]);
    std::fs::create_dir(folder.path("modules")).unwrap();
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
fn a_shared_library_may_have_regions() {
    let library = "subroutine fill(a)\ninteger a(2)\n!$acc kernels\na = [4, 2]\n!$acc end kernels\nend\n";
    let folder = Folder::with(&[("l.f90", library), ("p.f90", "integer a(2)\ncall fill(a)\nprint '(2i1)', a\nend\n")]);
    for target in ["multicore", "check"] {
        folder.build(&format!("-acc={target} -shared -fPIC l.f90 -o libfill.so"));
        folder.build("p.f90 -L. -lfill -Wl,-rpath,$ORIGIN");
        assert_eq!(folder.execute("./a.out", "").out, "42\n");
    }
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
fn rules_for_make_list_includes_and_modules() {
    let user = ("u.F90", "module u\nuse m\n#include \"a b.h\"\nend\n");
    let folder = Folder::with(&[MODULE, user, ("a b.h", "real x\n"), ("flags", "-c '-MD' -MP\r\n")]);
    assert_eq!(folder.build("-M m.f90"), "m.o m.mod: m.f90\n");
    folder.build("@flags u.F90 -o v.o");
    assert_eq!(folder.read("v.d"), "v.o u.mod: u.F90 \\\n a\\ b.h \\\n m.mod\n\na\\ b.h:\n\nm.mod:\n");
}

#[test]
fn tools_get_one_document_of_diagnostics() {
    let folder = Folder::with(&[("a.f90", "x = (\nend\n"), ("b.f90", "\nuse nothing\nend\n")]);
    let document = |format| -> serde_json::Value {
        serde_json::from_str(&folder.oxfort(&format!("-c a.f90 b.f90 -fdiagnostics-format={format}")).err).unwrap()
    };
    assert_eq!(document("json")[1]["locations"][0]["caret"]["line"], 2);
    let result = &document("sarif")["runs"][0]["results"][1];
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "b.f90");
}

#[test]
fn underscores_follow_the_flags() {
    let folder = Folder::with(&[("s.f90", "subroutine a_b\nend\n")]);
    for (flag, name) in [("", "a_b_:"), ("-fno-underscoring", "a_b:"), ("-fsecond-underscore", "a_b__:")] {
        assert!(folder.build(&format!("{flag} -S s.f90 -o -")).contains(name));
    }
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
    assert!(!folder.build("-O2 -march=x86-64-v3 -fopenacc -fveclib=none -S s.f90 -o -").contains("_ZGV"));
}

const REGIONS: (&str, &str) = (
    "regions.f90",
    "real :: a(99), s = 0\na = 1\ndo k = 1, 3\n!$acc kernels\ndo i = 1, 99\ns = s + a(i)\nend do\n\
     do j = 2, 99\na(j) = a(j - 1)\nend do\n!$acc end kernels\nend do\nend\n",
);

#[test]
fn the_loop_along_memory_gets_the_lanes() {
    let text = "real a(99, 99)\n!$acc kernels\ndo i = 1, 99\na(i, 1) = 0\ndo k = 2, 99\na(i, k) = k\nend do\nend do\n\
                !$acc end kernels\nend\n";
    let said = Folder::with(&[("a.f90", text)]).oxfort("-fopenacc -Minfo=accel -c a.f90").err;
    assert!(said.contains("the loop over `i` runs in parallel, on gangs and their lanes"), "{said}");
}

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
    let trace = std::fs::read(folder.path("trace.json")).unwrap();
    let events: Vec<serde_json::Value> = serde_json::from_slice(&trace).unwrap();
    assert_eq!(events.iter().filter(|event| event["name"] == "regions.f90:4" && event["ph"] == "X").count(), 3);
}

#[test]
fn gfortrans_module_files_are_read() {
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/gfortran-modules");
    let folder = Folder::with(&[("polymorphic.f90", "use library\ntype(object) :: x\nend\n")]);
    std::fs::create_dir(folder.path("unused")).unwrap();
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

#[test]
fn a_region_runs_with_each_instruction_set() {
    let text = "real(8) :: x(999)\n!$acc parallel loop\ndo i = 1, 999\nx(i) = exp(log(1d0*i))\nend do\n\
                print '(i0)', sum(nint(x))\nend\n";
    let folder = Folder::with(&[("p.f90", text)]);
    folder.build("-O2 -fopenacc p.f90");
    let printed = folder.shell("for s in sse2 avx2 avx512 mmx; do OXFORT_ACC_SIMD=$s ./a.out 2>&1 || true; done");
    assert!(printed.starts_with(&"499500\n".repeat(3)) && printed.contains("OXFORT_ACC_SIMD is 'mmx'"), "{printed}");
}

#[test]
fn static_data_can_exceed_two_gibibytes() {
    let in_one = "module m\nreal :: a(100), k\nend\nuse m\ncommon z(600000000)\nz(600000000) = 1\nk = 2\nprint *, z(600000000) + k\nend\n";
    let part = |n| {
        format!("subroutine s{n}(x)\nreal, save :: a(200000000)\na(200000000) = x\nx = sum(a(199999999:)) + 1\nend\n")
    };
    let main = "x = 0\ncall s1(x)\ncall s2(x)\ncall s3(x)\nprint *, x\nend\n";
    let folder = Folder::with(&[
        ("one.f90", in_one),
        ("1.f90", &part(1)),
        ("2.f90", &part(2)),
        ("3.f90", &part(3)),
        ("main.f90", main),
    ]);
    for arguments in ["one.f90", "-mcmodel=medium 1.f90 2.f90 3.f90 main.f90"] {
        assert_eq!(folder.shell(&format!("$FC {arguments} && ./a.out")).trim(), "3.00000000");
    }
}

#[test]
fn a_program_for_any_processor_rounds_each_product() {
    let text = "real(8) :: a(64), b(64)\na = 1 + 2d0**(-30) + command_argument_count()\n!$acc parallel loop\ndo i = 1, 64\n\
                b(i) = a(i)*a(i) - (1 + 2d0**(-29))\nend do\nprint *, count(b /= 0)\nend\n";
    assert_eq!(Folder::with(&[("p.f90", text)]).shell("$FC -O3 -fopenacc p.f90 && ./a.out").trim(), "0");
}

#[test]
fn a_c_file_gets_its_rule_for_make() {
    let folder = Folder::with(&[("c.c", "#include \"c.h\"\n"), ("c.h", "int n;\n")]);
    folder.build("-c -MMD c.c");
    assert_eq!(folder.read("c.d"), "c.o: c.c c.h\n");
}

#[test]
fn an_output_may_be_an_open_descriptor() {
    let folder = Folder::with(&[USER, MODULE]);
    assert!(folder.shell("$FC -S m.f90 -o /dev/fd/3 3> m.s; cat m.s").contains("__m_MOD_answer"));
}

#[test]
fn fast_arithmetic_can_be_taken_back() {
    let folder = Folder::with(&[("p.F90", "end\n")]);
    let is_fast = |flags: &str| folder.build(&format!("-E -dM {flags} p.F90")).contains("__FAST_MATH__");
    assert!(["-Ofast", "-ffast-math -O1", "-fno-fast-math -ffast-math"].into_iter().all(is_fast));
    assert!(!["-Ofast -O2", "-fno-fast-math -Ofast", "-Ofast -fno-finite-math-only"].into_iter().any(is_fast));
}
