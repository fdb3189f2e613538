use std::io;
use std::path::{Path, PathBuf};

use oxfort_source::{Diagnostic, FileId, SourceMap, Span};

use crate::edition::Edition;

/// How deep files may include one another.
const INCLUDE_DEPTH_LIMIT: usize = 200;
/// A few files that each include the next twice would go on for ever.
const INCLUDE_COUNT_LIMIT: usize = 50_000;
const INCLUDED_MEBIBYTES_LIMIT: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SourceForm {
    #[default]
    Free,
    Fixed,
}

impl SourceForm {
    /// The form of a Fortran file that has this lower-case extension.
    pub fn of_extension(extension: &str) -> Option<SourceForm> {
        match extension {
            "f90" | "f95" | "f03" | "f08" | "f18" | "f23" => Some(SourceForm::Free),
            "f" | "for" | "ftn" | "f77" | "fpp" => Some(SourceForm::Fixed),
            _ => None,
        }
    }
}

/// What a `D` in the first column of fixed form means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugLines {
    #[default]
    Error,
    Code,
    Comments,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME`, `NAME=text` or `NAME(a,b)=text`.
    Define(String),
    Undefine(String),
}

/// How source text is read.
#[derive(Clone, Debug)]
pub struct Options {
    pub form: SourceForm,
    /// The last column of fixed form that counts; `None` for all.
    pub fixed_line_length: Option<usize>,
    /// The last column of free form that may hold code; `None` for all.
    pub free_line_length: Option<usize>,
    pub debug_lines: DebugLines,
    pub preprocess: bool,
    /// The standard that the file must keep to; `None` for any, with extensions.
    pub edition: Option<Edition>,
    /// Applied in order, before the first line.
    pub macros: Vec<MacroOption>,
    pub include_dirs: Vec<PathBuf>,
    /// Whether `!$acc` lines are directives rather than comments.
    pub openacc: bool,
    /// Whether a backslash in a character literal begins an escape.
    pub backslash: bool,
    /// Whether `x'ff'` and `'ff'z` are BOZ literals.
    pub nonstandard_boz: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            form: SourceForm::Free,
            fixed_line_length: Some(72),
            free_line_length: None,
            debug_lines: DebugLines::Error,
            preprocess: false,
            edition: None,
            macros: Vec::new(),
            include_dirs: Vec::new(),
            openacc: false,
            backslash: false,
            nonstandard_boz: false,
        }
    }
}

impl Options {
    /// Loads the file that is included at `at`, looking in `first_dirs` and then in the include folders.
    pub(crate) fn load_include(
        &self,
        map: &mut SourceMap,
        name: &[u8],
        first_dirs: &[PathBuf],
        at: Span,
    ) -> Result<FileId, Box<Diagnostic>> {
        let name = String::from_utf8_lossy(name);
        let includers = std::iter::successors(Some(at), |&at| Some(map.file(map.resolve(at)?.0).included_at));
        if includers.skip(1).count() > INCLUDE_DEPTH_LIMIT {
            let message = format!("includes nest more than {INCLUDE_DEPTH_LIMIT} deep; does `{name}` include itself?");
            return Err(Diagnostic::error(at, message).into());
        }
        if map.files().len() > INCLUDE_COUNT_LIMIT || map.included_bytes() > INCLUDED_MEBIBYTES_LIMIT << 20 {
            let limits = format!("{INCLUDE_COUNT_LIMIT} files and {INCLUDED_MEBIBYTES_LIMIT} MiB");
            return Err(Diagnostic::error(at, format!("one file can include at most {limits} in all")).into());
        }
        for dir in first_dirs.iter().chain(&self.include_dirs) {
            use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
            match map.load(&dir.join(&*name), at) {
                Ok(file) => return Ok(file),
                Err(error) if matches!(error.kind(), NotFound | IsADirectory | NotADirectory) => {}
                Err(error) => return Err(Diagnostic::error(at, format!("cannot read `{name}`: {error}")).into()),
            }
        }
        let error = Diagnostic::error(at, format!("cannot find the included file `{name}`"));
        Err(error.with_help("name its folder with `-I`").into())
    }
}

/// The folder of the file that holds `span`.
pub(crate) fn folder_of(map: &SourceMap, span: Span) -> PathBuf {
    let path = map.resolve(span).and_then(|(file, _)| map.file(file).path.parent());
    path.unwrap_or(Path::new("")).to_owned()
}
