//! The file that holds the wording and the facts of each file of the tree.
//!
//! It only grows, until most of it is outdated and the rest moves to a new one. So a process that has it open can go on
//! reading at the places that it knows. The search library could store the same, but copies it several times.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

const BUFFER_BYTES: usize = 128 << 10;

/// Where the parts of one file are.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Places {
    pub wording: Range<u64>,
    pub facts: Range<u64>,
}

pub struct Store {
    path: PathBuf,
    file: File,
}

impl Store {
    pub fn open(path: &Path) -> io::Result<Store> {
        Ok(Store { path: path.into(), file: File::options().read(true).append(true).create(true).open(path)? })
    }

    pub fn size(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    pub fn read(&self, place: &Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.file.read_exact_at(&mut bytes, place.start).map(|()| bytes)
    }

    /// The index must be locked while it is in use.
    pub fn appender(&self) -> io::Result<Appender<'_>> {
        Ok(Appender(Mutex::new((BufWriter::with_capacity(BUFFER_BYTES, &self.file), self.size()?))))
    }

    /// Whether most of it lies outside these places.
    pub fn is_wasteful<'a>(&self, current: impl Iterator<Item = &'a Places>) -> io::Result<bool> {
        let used: u64 = current.flat_map(|it| [&it.wording, &it.facts]).map(|place| place.end - place.start).sum();
        Ok(self.size()? > 2 * used)
    }

    /// Replaces it with one that has only what is at these places, and changes them to match.
    pub fn compacted<'a>(&self, current: impl Iterator<Item = &'a mut Places>) -> io::Result<Store> {
        let draft = self.path.with_extension("new");
        File::create(&draft)?;
        let new = Store::open(&draft)?;
        let appender = new.appender()?;
        for place in current.flat_map(|it| [&mut it.wording, &mut it.facts]) {
            *place = appender.append(&[&self.read(place)?])?;
        }
        appender.finish()?;
        std::fs::rename(draft, &self.path)?;
        Store::open(&self.path)
    }
}

/// With the size that the file will have.
pub struct Appender<'a>(Mutex<(BufWriter<&'a File>, u64)>);

impl Appender<'_> {
    /// Gives the place of the parts, which lie in a row.
    pub fn append(&self, parts: &[&[u8]]) -> io::Result<Range<u64>> {
        let (file, size) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = *size;
        for part in parts {
            file.write_all(part)?;
            *size += part.len() as u64;
        }
        Ok(start..*size)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner).0.flush()
    }
}
