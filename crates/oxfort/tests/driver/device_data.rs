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
