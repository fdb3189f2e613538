//! The driver: the only crate that knows the command line.

mod compile;
mod cuda;
mod dependencies;
mod flags;
mod input;
mod installation;
mod jobs;
mod link;
mod machine_readable;
mod output;
mod predefined;
mod report;
mod run;
mod settings;
mod tree;
mod workers;
mod xref;

use std::ffi::OsString;
use std::process::ExitCode;

use report::{Failure, Outcome};

/// The exit status of a fault in the compiler itself, as GCC has it.
const INTERNAL_ERROR: u8 = 4;

fn main() -> ExitCode {
    // Other threads may be waiting for the one that panics.
    std::panic::set_hook(Box::new(|panic| {
        report::internal_error(panic);
        std::process::exit(INTERNAL_ERROR.into());
    }));
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let outcome = match workers::builder().spawn(move || command(&arguments)) {
        Ok(thread) => thread.join().unwrap_or(Ok(ExitCode::from(INTERNAL_ERROR))),
        Err(error) => Err(Failure::Message(format!("cannot start the compiler's thread: {error}"))),
    };
    outcome.unwrap_or_else(|failure| {
        failure.print();
        ExitCode::FAILURE
    })
}

fn command(arguments: &[OsString]) -> Outcome<ExitCode> {
    match arguments {
        [first, rest @ ..] if first == "run" => run::run(rest),
        [first, rest @ ..] if first == "check" => tree::check(rest).map(|()| ExitCode::SUCCESS),
        [first, rest @ ..] if first == "xref" => Ok(xref::run(rest)),
        // Editors add `--stdio`, which is the only way that the server speaks.
        [first, rest @ ..] if first == "lsp" && rest.iter().all(|flag| flag == "--stdio") => {
            xref::language_server().map(|()| ExitCode::SUCCESS)
        }
        _ => jobs::execute(&flags::parse(arguments)?).map(|()| ExitCode::SUCCESS),
    }
}
