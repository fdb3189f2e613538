//! What `oxfort run` keeps of a tree's files from one run to the next.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::output;
use crate::report::Outcome;

pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// What differs between this compiler on this processor and another that shares the cache.
pub fn compiler_identity() -> impl Hash {
    let executable = std::env::current_exe().and_then(std::fs::metadata).ok();
    let processor = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let features = processor.lines().find(|line| line.starts_with("flags")).map(str::to_owned);
    (executable.map(|file| (file.len(), file.modified().ok())), features)
}

/// Lists the files that a compilation read and wrote, with their contents' digests.
pub struct Stamp {
    path: PathBuf,
    /// Stands for where the compilation looked for them.
    context: String,
}

impl Stamp {
    pub fn new(folder: &Path, context: impl Hash) -> Stamp {
        Stamp { path: folder.join("stamp"), context: digest(context) }
    }

    fn text<'a>(&self, files: impl Iterator<Item = &'a Path>) -> String {
        let line = |file: &Path| format!("{} {}\n", digest(std::fs::read(file).ok()), file.display());
        format!("{}\n{}", self.context, files.map(line).collect::<String>())
    }

    pub fn holds(&self) -> bool {
        let Ok(text) = std::fs::read_to_string(&self.path) else { return false };
        text == self.text(text.lines().filter_map(|line| Some(Path::new(line.split_once(' ')?.1))))
    }

    /// Unless a file changed while it was being compiled, which began at `start`.
    pub fn save(&self, read: &[PathBuf], written: &[PathBuf], start: std::time::SystemTime) -> Outcome {
        let is_newer = |file: &PathBuf| file.metadata().and_then(|it| it.modified()).is_ok_and(|time| time > start);
        if read.iter().any(is_newer) {
            return Ok(());
        }
        output::write(&self.path, self.text(read.iter().chain(written).map(PathBuf::as_path)).as_bytes())
    }
}
