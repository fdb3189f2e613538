//! Runs a program with a planted bug, or its corrected twin, on the checking device.
//!
//! `! BUG: VARIABLE` marks the line of the report, and `, help: TEXT` may follow. The marks are model-labelled.

use std::path::Path;
use std::process::Command;

use crate::{Outcome, compiler, read, succeed};

pub fn check(source: &Path) -> Outcome {
    let folder = tempfile::tempdir()?;
    succeed(compiler(source, folder.path())?.args(["-acc=check", "-o", "program"]))?;
    let output = Command::new("timeout").args(["60", "./program"]).current_dir(&folder).output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let text = read(source)?;
    let mark = (1..).zip(text.lines()).find_map(|(number, line)| Some((number, line.split_once("! BUG: ")?.1)));
    let is_right = match mark {
        Some((line, mark)) => output.status.code() == Some(1) && has_report(&said, source, line, mark),
        None => output.status.success() && output.stdout == b"ok\n" && said.is_empty(),
    };
    if is_right { Ok(()) } else { Err(format!("expected {mark:?}, but got {}\n{said}", output.status).into()) }
}

fn has_report(said: &str, source: &Path, line: usize, mark: &str) -> bool {
    let (variable, help) = mark.split_once(", help: ").unwrap_or((mark, ""));
    let place = format!("{}:{line}:", source.display());
    let is_first_line = |text: &str| {
        let message = text.strip_prefix(&place).and_then(|rest| rest.split_once(": error: "));
        message.is_some_and(|(_, it)| it.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == variable))
    };
    let mut report = said.lines().skip_while(|text| !is_first_line(text));
    report.find(|text| text.contains("= help: ")).is_some_and(|text| text.contains(help))
}
