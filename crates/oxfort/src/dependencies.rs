//! The rules for `make` that the `-M` flags ask for.

use std::path::{Path, PathBuf};

use crate::output;
use crate::report::Outcome;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub wanted: Option<Wanted>,
    pub file: Option<PathBuf>,
    /// As they stand in the rule. With none, the object is the target.
    pub targets: Vec<String>,
    /// Each prerequisite gets an empty rule, so that `make` survives its removal.
    pub phony: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// In place of the object.
    Alone,
    Beside,
}

/// The files of one compilation.
#[derive(Debug, Default)]
pub struct Files {
    /// The source file comes first.
    pub read: Vec<PathBuf>,
    pub modules: Vec<PathBuf>,
}

pub fn escape(name: &str) -> String {
    name.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#")
}

impl Request {
    /// `output` is what `-o` named.
    pub fn write(&self, files: &Files, object: &Path, output: Option<&Path>) -> Outcome {
        let Some(wanted) = self.wanted else { return Ok(()) };
        let name = |path: &Path| escape(&path.strip_prefix(".").unwrap_or(path).to_string_lossy());
        let names = |paths: &[PathBuf]| paths.iter().map(|path| name(path)).collect::<Vec<_>>();
        let object = output.filter(|_| wanted == Wanted::Beside).unwrap_or(object);
        let objects = if self.targets.is_empty() { vec![name(object)] } else { self.targets.clone() };
        let (targets, read) = ([objects, names(&files.modules)].concat(), names(&files.read));
        let mut text = format!("{}: {}\n", targets.join(" "), read.join(" \\\n "));
        text.extend(read.iter().skip(1).filter(|_| self.phony).map(|name| format!("\n{name}:\n")));
        let default = match wanted {
            Wanted::Alone => output.unwrap_or(Path::new("-")).to_owned(),
            Wanted::Beside => object.with_extension("d"),
        };
        output::write(self.file.as_ref().unwrap_or(&default), text.as_bytes())
    }
}
