//! The GPU back end, as far as it can be tested without a GPU.

mod simulator;

use std::path::{Path, PathBuf};
use std::process::Command;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gpu").join(name)
}

fn oxfort(folder: impl AsRef<Path>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oxfort"));
    command.current_dir(folder);
    command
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
    let error = outcome(command).unwrap_err();
    assert!(error.contains(message), "{command:?}:\n{error}");
}
