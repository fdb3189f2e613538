//! The layer over the CUDA driver, against a stand-in for the driver.

use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;
use tempfile::TempDir;

use crate::{assert_fails, command, file, oxfort, succeed, with_toolkit};

pub fn trials() -> Vec<Trial> {
    vec![
        with_toolkit("the driver is used by its rules", follows_the_rules),
        with_toolkit("the driver's errors are reported", reports_errors),
        with_toolkit("the device and its PTX are chosen at the start", chooses_at_the_start),
        with_toolkit("managed memory is not copied", shares_managed_memory),
    ]
}

/// `increments.f90` beside the stand-in.
struct Program(TempDir);

impl Program {
    fn new(toolkit: &Path, flags: &[&str]) -> Program {
        let folder = tempfile::tempdir().unwrap();
        let mut stand_in = command("cc", &folder);
        stand_in.args(["-shared", "-fPIC", "-o", "libcuda.so.1"]).arg(file("stand_in.c"));
        succeed(stand_in.arg("-I").arg(toolkit.join("include")));
        succeed(oxfort(&folder).args(flags).arg(file("counters.f90")).arg(file("increments.f90")));
        Program(folder)
    }

    fn case(&self, name: &str) -> Command {
        let mut command = command(self.0.path().join("a.out"), &self.0);
        command.env("LD_LIBRARY_PATH", self.0.path()).arg(name);
        command
    }
}

fn lines<'a>(trace: &'a str, start: &str) -> Vec<&'a str> {
    trace.lines().filter(|line| line.starts_with(start)).collect()
}

fn follows_the_rules(toolkit: &Path) {
    let program = Program::new(toolkit, &["-acc=gpu"]);
    for case in ["large", "module", "api", "stream"] {
        assert!(succeed(&mut program.case(case)).ends_with("done on 5\n"));
    }
    let trace = succeed(&mut program.case("queues"));
    assert_eq!(lines(&trace, "launch"), ["launch 3 1 1 of 640"; 601]);
    assert_eq!(lines(&trace, "registers"), ["registers 96"], "a routine fits in the threads of its caller");
    assert_eq!(lines(&trace, "function").len(), 1);
    assert_eq!(lines(&trace, "allocate"), ["allocate 4096"; 2], "each queue reuses its own block");

    let trace = succeed(program.case("sizes").env("STAND_IN_MEMORY", "4500000"));
    assert_eq!(lines(&trace, "free").len(), 3, "spare blocks go back when the device is full");
    let trace = succeed(program.case("devices").env("STAND_IN_DEVICES", "3"));
    assert_eq!(lines(&trace, "context"), ["context 1", "context 2"], "device 0 is left alone");
    let trace = succeed(program.case("").env("OXFORT_GPU_HEAP", "1000000").env("OXFORT_GPU_STACK", "4096"));
    assert!(trace.contains("heap 1000000\nstack 4096\n"));
}

fn reports_errors(toolkit: &Path) {
    let program = Program::new(toolkit, &["-acc=gpu"]);
    let source = std::fs::read_to_string(file("increments.f90")).unwrap();
    let line = 1 + source.lines().position(|line| line.contains("parallel loop copy(x)")).unwrap();
    let at = |message: &str| format!("increments.f90:{line}: run-time error: {message}");
    for call in [
        "cuDevicePrimaryCtxRetain",
        "cuMemHostAlloc",
        "cuMemHostGetDevicePointer_v2",
        "cuLinkCreate_v2",
        "cuLinkAddData_v2",
        "cuModuleLoadDataEx",
        "cuModuleGetGlobal_v2",
        "cuModuleGetFunction",
        "cuMemAlloc_v2",
        "cuStreamCreate",
        "cuMemcpyHtoDAsync_v2",
        "cuLaunchKernel",
        "cuMemcpyDtoHAsync_v2",
        "cuEventCreate",
        "cuEventRecord",
    ] {
        let message = at(&format!("{} failed: injected (ERROR_999)", call.trim_end_matches("_v2")));
        assert_fails(program.case("").env("STAND_IN_FAIL", format!("{call}:1:999")), &message);
    }
    // The first wait is that of the module's `declare`.
    for call in ["cuEventQuery", "cuEventSynchronize", "cuStreamSynchronize"] {
        let message = format!("counters.f90:5: run-time error: {call} failed");
        assert_fails(program.case("").env("STAND_IN_FAIL", format!("{call}:1:999")), &message);
    }
    assert_fails(program.case("").env("STAND_IN_FAIL", "cuLinkComplete:1:218"), "(ERROR_218)\n    a line of the log");
    let fault = "(ERROR_700); the last kernel to be launched is at ";
    assert_fails(program.case("").env("STAND_IN_FAIL", "cuStreamSynchronize:2:700"), fault);
    for message in [at(""), "out of memory".to_owned()] {
        assert_fails(program.case("large").env("STAND_IN_MEMORY", "1000000"), &message);
    }
}

fn chooses_at_the_start(toolkit: &Path) {
    let only = Program::new(toolkit, &["-acc=gpu", "-gpu=sm_90,sm_80"]);
    for (device, text) in [("86", "ptx sm_80"), ("90", "ptx sm_90"), ("120", "ptx sm_90")] {
        assert_eq!(lines(&succeed(only.case("").env("STAND_IN_SM", device)), "ptx"), [text; 2]);
    }
    assert_fails(only.case("").env("STAND_IN_SM", "75"), "the GPU is an sm_75, but the program needs sm_80");
    assert_fails(only.case("").env("STAND_IN_VERSION", "11040"), "the driver is for CUDA 11.4");
    assert_fails(
        only.case("").env("STAND_IN_FAIL", "cuInit:1:100"),
        "compiled for an NVIDIA GPU, but the driver offers none",
    );
    assert_eq!(succeed(only.case("").env("ACC_DEVICE_TYPE", "host")), "done on 2\n");
    assert!(succeed(only.case("").env("STAND_IN_DEVICES", "2").env("ACC_DEVICE_NUM", "1")).contains("context 1"));

    let either = Program::new(toolkit, &["-acc=gpu,multicore"]);
    assert!(succeed(&mut either.case("")).ends_with("done on 5\n"));
    assert_eq!(succeed(either.case("").env("STAND_IN_DEVICES", "0")), "done on 16\n");
    assert_eq!(succeed(either.case("").env("ACC_DEVICE_TYPE", "multicore")), "done on 16\n");
    assert_fails(
        either.case("").env("STAND_IN_DEVICES", "0").env("ACC_DEVICE_TYPE", "nvidia"),
        "asks for an NVIDIA GPU",
    );
}

fn shares_managed_memory(toolkit: &Path) {
    let program = Program::new(toolkit, &["-acc=gpu", "-gpu=managed"]);
    let trace = succeed(&mut program.case(""));
    assert_eq!((lines(&trace, "managed").len(), lines(&trace, "allocate").len()), (1, 0));

    let sources = [file("counters.f90"), file("increments.f90")];
    succeed(oxfort(&program.0).args(["-acc=gpu", "-gpu=managed", "-c"]).args(sources));
    succeed(oxfort(&program.0).args(["counters.o", "increments.o"]));
    assert_fails(&mut program.case(""), "must be linked with -gpu=managed too");
}
