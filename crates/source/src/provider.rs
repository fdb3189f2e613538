//! Where the text of files comes from.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub trait FileProvider: Send + Sync {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>>;
}

/// The file system.
pub struct Disk;

impl FileProvider for Disk {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        std::fs::read(path).map(Arc::from)
    }
}

/// Buffers in memory, such as an editor's, that stand in for files on the disk.
#[derive(Default)]
pub struct Overlay {
    buffers: FxHashMap<PathBuf, Arc<[u8]>>,
}

impl Overlay {
    pub fn insert(&mut self, path: impl Into<PathBuf>, text: impl AsRef<[u8]>) {
        self.buffers.insert(path.into(), Arc::from(text.as_ref()));
    }
}

impl FileProvider for Overlay {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        self.buffers.get(path).cloned().map_or_else(|| Disk.read(path), Ok)
    }
}
