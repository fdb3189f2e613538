//! Writing files whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use crate::leftovers;
use crate::report::Outcome;

/// Such as `/dev/null`, a pipe, or `/dev/stdout` wherever that leads.
fn is_device(path: &Path) -> bool {
    let is_descriptor = path.is_symlink() && (path.starts_with("/dev") || path.starts_with("/proc"));
    is_descriptor || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Has `fill` write a temporary file, which takes the place of `path` only if that succeeds.
fn replace(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> Outcome {
    let written = if is_device(path) {
        fill(path)
    } else {
        leftovers::uninterrupted(|| {
            let temporary = oxfort_source::file_beside(path)?;
            fill(&temporary)?;
            Ok(temporary.persist(path)?)
        })
    };
    written.map_err(|error| format!("cannot write `{}`: {error}", path.display()).into())
}

/// The path `-` is standard output.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    if path == Path::new("-") { print(bytes) } else { replace(path, |to| std::fs::write(to, bytes)) }
}

/// Keeps the permissions of `from`.
pub fn copy(from: &Path, path: &Path) -> Outcome {
    replace(path, |to| std::fs::copy(from, to).map(drop))
}

pub fn print(bytes: &[u8]) -> Outcome {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot print: {error}").into()),
        _ => Ok(()),
    }
}
