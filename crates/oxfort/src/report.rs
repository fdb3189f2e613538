//! Telling the user what went wrong.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use indicatif::ProgressBar;
use oxfort_source::{Diagnostic, Severity, SourceMap};

use crate::settings::Reporting;

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    /// The errors have been printed already.
    Reported,
    Message(String),
}

impl Failure {
    pub fn print(&self) {
        if let Failure::Message(message) = self {
            say(&format!("oxfort: error: {message}\n"));
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Failure {
        Failure::Message(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Failure {
        Failure::Message(message.to_owned())
    }
}

/// Writes to standard error. If that is closed, nobody is left to tell.
pub fn say(text: &str) {
    let write = || drop(std::io::stderr().write_all(text.as_bytes()));
    PROGRESS.get().map_or_else(write, |progress| progress.suspend(write));
}

static PROGRESS: OnceLock<ProgressBar> = OnceLock::new();

/// Makes messages appear above a progress bar.
pub fn share_terminal(progress: &ProgressBar) {
    PROGRESS.get_or_init(|| progress.clone());
}

/// Prints the diagnostics of one stage, and fails if any is an error.
pub fn diagnostics(map: &SourceMap, list: impl IntoIterator<Item = Diagnostic>, reporting: &Reporting) -> Outcome {
    let color =
        reporting.color.unwrap_or_else(|| std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none());
    let (mut errors, mut seen) = (0, HashSet::new());
    for mut diagnostic in list {
        match diagnostic.severity {
            Severity::Warning if reporting.no_warnings => continue,
            Severity::Warning if reporting.warnings_are_errors => diagnostic.severity = Severity::Error,
            _ => {}
        }
        if !seen.insert((diagnostic.span, diagnostic.message.clone())) {
            continue;
        }
        if diagnostic.is_error() && errors == reporting.max_errors && errors > 0 {
            return Err(format!("stopped after {errors} errors; `-fmax-errors=0` shows them all").into());
        }
        errors += usize::from(diagnostic.is_error());
        match reporting.format {
            Some(format) => entries().push(format.entry(map, &diagnostic)),
            None => say(&oxfort_source::render(map, &diagnostic, color)),
        }
    }
    if errors == 0 { Ok(()) } else { Err(Failure::Reported) }
}

/// The diagnostics that wait to be printed as one document.
fn entries() -> MutexGuard<'static, Vec<serde_json::Value>> {
    static ENTRIES: Mutex<Vec<serde_json::Value>> = Mutex::new(Vec::new());
    ENTRIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the diagnostics of a run.
pub fn finish(reporting: &Reporting) {
    if let Some(format) = reporting.format {
        say(&format.document(std::mem::take(&mut entries())));
    }
}
