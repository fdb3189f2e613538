//! How source text is read.

use std::path::PathBuf;

use crate::edition::Edition;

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
