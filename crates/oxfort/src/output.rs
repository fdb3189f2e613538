//! Writing files whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use crate::report::{Failure, Outcome};

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    format!("cannot write `{}`: {error}", path.display()).into()
}

/// Has `make` write a temporary file, which takes the place of `path` only if that succeeds.
pub fn replace(path: &Path, make: impl FnOnce(&Path) -> Outcome) -> Outcome {
    // A device such as `/dev/null` is written to, never replaced.
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return make(path);
    }
    let temporary = oxfort_source::file_beside(path).map_err(|error| cannot_write(path, &error))?;
    make(&temporary)?;
    temporary.persist(path).map_err(|failed| cannot_write(path, &failed.error))
}

/// The path `-` is standard output.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    if path == Path::new("-") {
        return print(bytes);
    }
    replace(path, |temporary| std::fs::write(temporary, bytes).map_err(|error| cannot_write(path, &error)))
}

pub fn print(bytes: &[u8]) -> Outcome {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot print: {error}").into()),
        _ => Ok(()),
    }
}

pub fn scratch_folder() -> Outcome<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("oxfort-").tempdir();
    folder.map_err(|error| format!("cannot make a temporary folder: {error}").into())
}
