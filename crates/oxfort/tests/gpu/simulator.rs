//! The simulated GPU, on kernels that are written by hand.

use libtest_mimic::Trial;

use crate::{assert_fails, command, file, oxfort, succeed, trial};

pub fn trials() -> Vec<Trial> {
    vec![trial("the simulator runs blocks, and refuses what a GPU would", runs_blocks)]
}

fn runs_blocks() {
    let folder = tempfile::tempdir().unwrap();
    succeed(oxfort(&folder).arg(file("kernels.c")));
    let run = |case| {
        let mut command = command(folder.path().join("a.out"), &folder);
        command.arg(case);
        command
    };
    assert_eq!(succeed(&mut run("sum")), "4560 4565 7\n");
    assert_eq!(succeed(&mut run("no-wait")), "-547419 -547419 7\n");
    for (case, message) in [
        ("warps", "test.f90:3: run-time error: a divergent barrier: the warps"),
        ("lanes", "test.f90:3: run-time error: a divergent barrier: the threads"),
        ("host-address", "test.f90:3: run-time error: a host address"),
        ("device-address", "a device address was used on the host"),
        ("overrun", "reaches outside what is allocated"),
        ("tall", "test.f90:3: run-time error: a GPU has 1 to 65535 gangs in dimension 2"),
        ("wide", "up to 1024, not 1056"),
    ] {
        assert_fails(&mut run(case), message);
    }
    assert_fails(run("sum").env("ACC_DEVICE_NUM", "1"), "the only device is number 0");
}
