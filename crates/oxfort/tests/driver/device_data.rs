//! What a program says of its data on a device with its own memory.

use crate::folder::Folder;

fn run(statements: &str, settings: &str) -> crate::folder::Answer {
    let folder = Folder::with(&[("data.f90", &format!("real :: a(100) = 1\n{statements}\nend\n"))]);
    folder.build("-acc=gpu-sim data.f90");
    folder.execute("env", &format!("{settings} ./a.out"))
}

#[test]
fn a_fault_names_the_directive_and_the_variable() {
    for (statements, expected) in [
        ("!$acc update self(a)", "data.f90:2: run-time error: 'a': the data is not present"),
        (
            "!$acc kernels default(present)\na = 0\n!$acc end kernels",
            "data.f90:2: run-time error: 'a': the data is not",
        ),
        (
            "!$acc enter data copyin(a(:9))\n!$acc enter data copyin(a)",
            "data.f90:3: run-time error: 'a': the data is only partly",
        ),
    ] {
        let answer = run(statements, "");
        assert!(answer.status == Some(2) && answer.err.contains(expected), "{}", answer.err);
        assert_eq!(run(statements, "ACC_DEVICE_TYPE=host").status, Some(0));
    }
}

#[test]
fn the_profile_counts_the_bytes_moved() {
    let table =
        run("!$acc kernels\na = 2*a\n!$acc end kernels\n!$acc enter data copyin(a(:10))", "OXFORT_ACC_TIME=1").err;
    let moved = |site| table.lines().find(|row| row.ends_with(site)).and_then(|row| row.split_whitespace().nth(3));
    assert_eq!((moved("data.f90:2"), moved("data.f90:5")), (Some("800"), Some("40")), "{table}");
}

#[test]
fn the_checker_writes_sarif_even_when_it_stops_the_program() {
    let folder = Folder::with(&[("a b.f90", "real :: a(4)\n!$acc update self(a)\nend\n")]);
    folder.shell("$FC -acc=check 'a b.f90' && ! OXFORT_ACC_SARIF=log.sarif ./a.out");
    let log: serde_json::Value = serde_json::from_str(&folder.read("log.sarif")).unwrap();
    let result = &log["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(result["ruleId"], "mapping");
    assert!(place["artifactLocation"]["uri"] == "a%20b.f90" && place["region"]["startLine"] == 2, "{place}");
}

#[test]
fn the_checker_ranks_wasted_transfers() {
    let text = "real :: small(10) = 1, large(1000) = 1, halo(100) = 0
        !$acc data copyin(small, halo)
        do step = 1, 4
        halo = step
        !$acc update device(small, halo)
        !$acc kernels copy(large)
        large = large + small(1) + halo(1)
        !$acc end kernels
        end do
        !$acc end data
        end\n";
    let folder = Folder::with(&[("p.f90", text)]);
    assert_eq!(folder.shell("$FC -w -acc=check p.f90 && ./a.out 2>&1"), "");
    let said = folder.shell("OXFORT_ACC_ADVICE=1 ./a.out 2>&1");
    let remarks: Vec<_> = said.lines().filter_map(|line| line.split_once(": remark: ")).collect();
    let expected = [
        ("p.f90:6:15", "`large` is moved 8 times, 32000 bytes in all, of which 0 change nothing"),
        ("p.f90:5:15", "`small` is moved 4 times, 160 bytes in all, of which 160 change nothing"),
    ];
    assert_eq!(remarks, expected);
}

#[test]
fn lenient_code_gets_copies_if_it_counts_on_them_and_every_file_can_use_them() {
    let table = "module table\ninteger :: bias = 1\n!$acc declare create(bias)\nend\n";
    let clear = "subroutine clear(a)\ninteger :: a(4)\n!$acc enter data create(a)\n\
                 !$acc kernels\na = 0\n!$acc end kernels\nend\n";
    let main = "use table\ninteger :: a(4) = 3, total = 0\ncall clear(a)\n!$acc update device(a)\nbias = 100\n\
                !$acc parallel loop reduction(+:total)\ndo i = 1, 4\ntotal = total + a(i) + bias\nend do\n\
                print '(i0)', total\nend\n";
    let folder = Folder::with(&[("table.f90", table), ("clear.f90", clear), ("main.f90", main)]);
    let total = |clear_flags, main_flags| {
        folder.shell(&format!(
            "$FC -w -fopenacc -facc-lenient -c table.f90 && $FC -w -fopenacc {clear_flags} -c clear.f90 && \
             $FC -fopenacc {main_flags} table.o clear.o main.f90 && ./a.out"
        ))
    };
    assert_eq!(total("-facc-lenient", "-facc-lenient"), "16\n");
    assert_eq!(total("-facc-lenient", ""), "400\n");
    assert_eq!(total("-facc-lenient -acc=multicore,shared", "-facc-lenient"), "400\n");
}
