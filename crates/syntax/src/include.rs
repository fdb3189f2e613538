//! Finds the files that INCLUDE and `#include` name.

use std::io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use oxfort_source::{Diagnostic, FileId, SourceMap, Span};

use crate::Options;

/// How deep files may include one another.
const DEPTH_LIMIT: usize = 200;
/// A few files that each include the next twice would go on for ever.
const COUNT_LIMIT: usize = 50_000;
const MEBIBYTES_LIMIT: usize = 128;

/// Loads the file that is included at `at`, looking in `first_dirs` and then in the include folders.
pub(crate) fn load(
    options: &Options,
    map: &mut SourceMap,
    name: &[u8],
    first_dirs: &[PathBuf],
    at: Span,
) -> Result<FileId, Box<Diagnostic>> {
    let name = String::from_utf8_lossy(name);
    let includers = std::iter::successors(Some(at), |&at| Some(map.file(map.resolve(at)?.0).included_at));
    if includers.skip(1).count() > DEPTH_LIMIT {
        let message = format!("includes nest more than {DEPTH_LIMIT} deep; does `{name}` include itself?");
        return Err(Diagnostic::error(at, message).into());
    }
    if map.files().len() > COUNT_LIMIT || map.included_bytes() > MEBIBYTES_LIMIT << 20 {
        let limits = format!("{COUNT_LIMIT} files and {MEBIBYTES_LIMIT} MiB");
        return Err(Diagnostic::error(at, format!("one file can include at most {limits} in all")).into());
    }
    for dir in first_dirs.iter().chain(&options.include_dirs) {
        match map.load(&dir.join(&*name), at) {
            Ok(file) => return Ok(file),
            Err(error) if matches!(error.kind(), NotFound | IsADirectory | NotADirectory) => {}
            Err(error) => return Err(Diagnostic::error(at, format!("cannot read `{name}`: {error}")).into()),
        }
    }
    let error = Diagnostic::error(at, format!("cannot find the included file `{name}`"));
    Err(error.with_help("name its folder with `-I`").into())
}

/// The folder of the file that holds `span`.
pub(crate) fn folder_of(map: &SourceMap, span: Span) -> PathBuf {
    let path = map.resolve(span).and_then(|(file, _)| map.file(file).path.parent());
    path.unwrap_or(Path::new("")).to_owned()
}
