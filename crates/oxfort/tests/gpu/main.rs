//! The GPU back end, as far as it can be tested without a GPU.
//!
//! The tests that need NVIDIA's assembler, libdevice or header are ignored unless `CUDA_HOME` is set.

mod driver;
mod ptx;
mod simulator;

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Trial};

fn main() {
    let trials = simulator::trials().into_iter().chain(ptx::trials()).chain(driver::trials());
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(format!("gpu: {name}"), || {
        test();
        Ok(())
    })
}

fn with_toolkit(name: &str, test: impl FnOnce(&Path) + Send + 'static) -> Trial {
    let home = std::env::var_os("CUDA_HOME").map(PathBuf::from);
    let is_missing = home.is_none();
    trial(name, || test(&home.expect("CUDA_HOME is set"))).with_ignored_flag(is_missing)
}

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gpu").join(name)
}

fn command(program: impl AsRef<Path>, folder: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(folder);
    command
}

fn oxfort(folder: impl AsRef<Path>) -> Command {
    command(env!("CARGO_BIN_EXE_oxfort"), folder)
}

/// The standard output if the command succeeds, and else its standard error.
fn outcome(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(out) } else { Err(error) }
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    outcome(command).unwrap_or_else(|error| panic!("{command:?}:\n{error}"))
}

#[track_caller]
fn assert_fails(command: &mut Command, message: &str) {
    let error = outcome(command).expect_err(&format!("{command:?}"));
    assert!(error.contains(message), "{command:?}:\n{error}");
}
