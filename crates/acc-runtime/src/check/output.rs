//! Where reports go: to standard error at once, and to a SARIF file at the end.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::site::Site;

pub fn setting(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty() && value != "0")
}

fn mpi_rank() -> Option<String> {
    ["OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"].iter().find_map(|name| std::env::var(name).ok())
}

/// A path as a URI reference (RFC 3986).
fn uri(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(path, ESCAPED).to_string()
}

#[derive(Default)]
pub struct Output {
    /// The file, the line and the variable of each report.
    made: BTreeSet<(String, usize, String)>,
    results: Vec<Value>,
}

impl Output {
    pub fn error(
        &mut self,
        site: Option<&Site>,
        (rule, variable): (&str, String),
        message: String,
        notes: &[Option<String>],
        help: String,
    ) {
        let (file, line, column) = site.map_or(("program".into(), 0, 0), |site| (site.file(), site.line, site.column));
        if !self.made.insert((file.to_string(), line, variable)) {
            return;
        }
        let notes = notes.iter().flatten().cloned().chain(mpi_rank().map(|rank| format!("on MPI rank {rank}")));
        let details: String =
            notes.map(|note| format!("   = note: {note}\n")).chain([format!("   = help: {help}\n")]).collect();
        // One write keeps the reports of several ranks apart.
        let report = format!("{file}:{line}:{column}: error: {message}\n{details}");
        eprint!("{report}");
        let region = json!({"startLine": line.max(1), "startColumn": column.max(1)});
        let location = json!({"physicalLocation": {"artifactLocation": {"uri": uri(&file)}, "region": region}});
        let text = format!("{message}\n{details}");
        self.results
            .push(json!({"ruleId": rule, "level": "error", "message": {"text": text}, "locations": [location]}));
    }

    /// Tells whether there were errors.
    pub fn conclude(&self) -> bool {
        if let Some(mut path) = setting("OXFORT_ACC_SARIF").map(PathBuf::from) {
            if let Some(rank) = mpi_rank() {
                let extension = path.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
                path.set_extension(format!("{rank}{extension}"));
            }
            let run = json!({"tool": {"driver": {"name": "oxfort -acc=check"}}, "results": self.results});
            let schema = "https://json.schemastore.org/sarif-2.1.0.json";
            let log = json!({"$schema": schema, "version": "2.1.0", "runs": [run]});
            if let Err(why) = std::fs::write(&path, log.to_string()) {
                eprintln!("OXFORT_ACC_SARIF: cannot write {path:?}: {why}");
                return true;
            }
        }
        !self.results.is_empty()
    }
}
