//! Files that are not whole yet.

use std::io;
use std::path::Path;

use tempfile::TempPath;

/// An empty file to be renamed to `path` once it is whole. Its name is one that no build looks for.
pub fn file_beside(path: &Path) -> io::Result<TempPath> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let file = tempfile::Builder::new().prefix(".oxfort-").make_in(folder, |name| std::fs::File::create_new(name))?;
    Ok(file.into_temp_path())
}
