//! The driver: the only crate that knows the command line.

mod compile;
mod crash;
mod cuda;
mod dependencies;
mod flags;
mod input;
mod installation;
mod jobs;
mod leftovers;
mod link;
mod machine_readable;
mod options;
mod output;
mod predefined;
mod process;
mod report;
mod run;
mod settings;
mod tree;
mod workers;
mod xref;

use std::ffi::OsString;

use report::{Failure, Outcome};

fn main() {
    // SAFETY: nothing has opened a file yet.
    unsafe { workers::find_jobserver() };
    process::report_exhausted_memory();
    crash::install_handlers();
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let work = move || {
        // Only the language server lets a panic unwind.
        finish(std::panic::catch_unwind(|| command(&arguments)).unwrap_or(Ok(crash::INTERNAL_ERROR)))
    };
    let started = leftovers::Interruptions::catch().and_then(|caught| workers::builder().spawn(work).map(|_| caught));
    match started {
        Ok(interruptions) => interruptions.serve(),
        Err(error) => finish(Err(format!("cannot start the compiler's thread: {error}").into())),
    }
}

fn finish(outcome: Outcome<u8>) -> ! {
    process::exit(outcome.inspect_err(Failure::print).unwrap_or(1))
}

/// Gives the exit status.
fn command(arguments: &[OsString]) -> Outcome<u8> {
    match arguments {
        [first, rest @ ..] if first == "xref" => return Ok(xref::run(rest)),
        [first, rest @ ..] if first == "run" => run::run(rest)?,
        [first, rest @ ..] if first == "check" => tree::check(rest)?,
        // Editors add `--stdio`, which is the only way that the server speaks.
        [first, rest @ ..] if first == "lsp" && rest.iter().all(|flag| flag == "--stdio") => xref::language_server()?,
        _ => jobs::execute(&flags::parse(arguments)?)?,
    }
    Ok(0)
}
