//! `oxfort run`: compiles with optimisation and OpenACC, then runs.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::leftovers::Scratch;
use crate::report::{self, Outcome};
use crate::settings::Goal;
use crate::{flags, jobs, tree};

/// They come first, so the user's flags override them.
const DEFAULT_FLAGS: [&str; 3] = ["-O3", "-march=native", "-fopenacc"];

pub fn run(arguments: &[OsString]) -> Outcome {
    let mut parts = arguments.splitn(2, |argument| argument == "--");
    let (ours, theirs) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let mut settings = flags::parse(&[&DEFAULT_FLAGS.map(OsString::from), ours].concat())?;
    if settings.query.is_some() {
        return jobs::execute(&settings);
    }
    if settings.goal != Goal::Program || settings.shared || settings.output.is_some() {
        return Err("`oxfort run` keeps no output; to make one, leave out `run`".into());
    }
    let name = settings.inputs().next().ok_or("`oxfort run` needs a file to run")?.product("");
    let scratch = Scratch::new()?;
    let program = scratch.path().join("program");
    settings.output = Some(program.clone());
    if settings.inputs().any(|input| input.path.is_dir()) {
        tree::compile_program(&mut settings, ours, scratch.path())
            .inspect_err(|_| report::finish(&settings.reporting))?;
    }
    settings.module_dir.get_or_insert_with(|| scratch.path().to_owned());
    jobs::execute(&settings)?;

    // The program takes over this process, with its signals and exit status, and so its files must go first.
    let file = File::open(&program).map_err(|error| format!("cannot open the program: {error}"))?;
    drop(scratch);
    let error = Command::new(format!("/proc/self/fd/{}", file.as_raw_fd())).arg0(name).args(theirs).exec();
    Err(format!("cannot run the program: {error}").into())
}
