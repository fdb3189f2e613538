//! The files that the executable carries, so that it is the whole installation.

use std::path::{Path, PathBuf};

use oxfort_source::Overlay;

use crate::output;
use crate::report::Outcome;

const RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/liboxfort.a"));
const C_HEADERS: [(&str, &[u8]); 2] = [
    ("openacc.h", include_bytes!("../../acc-runtime/include/openacc.h")),
    ("ISO_Fortran_binding.h", include_bytes!("../../runtime/include/ISO_Fortran_binding.h")),
];
const FORTRAN_HEADER: &[u8] = include_bytes!("../../acc-runtime/include/openacc_lib.h");

/// The folder that the files of [`fortran_headers`] seem to lie in.
pub const BUILT_IN_FOLDER: &str = "<oxfort>";

pub fn fortran_headers() -> Overlay {
    let mut files = Overlay::default();
    files.insert(Path::new(BUILT_IN_FOLDER).join("openacc_lib.h"), FORTRAN_HEADER);
    files
}

/// Oxfort's folder in the user's cache.
pub fn cache_folder() -> Option<PathBuf> {
    let absolute = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?.join("oxfort"))
}

/// What other tools must find on the disk.
pub struct Installation {
    folder: PathBuf,
}

impl Installation {
    /// Unpacks to the user's cache, or to `fallback` if that cannot be written.
    pub fn unpack(fallback: Option<&Path>) -> Outcome<Installation> {
        let name = concat!(env!("CARGO_PKG_VERSION"), "-", env!("OXFORT_RUNTIME_HASH"));
        let cached = match cache_folder() {
            Some(cache) => Installation::unpack_to(cache.join(name)),
            None => Err("neither `XDG_CACHE_HOME` nor `HOME` is set".into()),
        };
        cached.or_else(|failure| fallback.map_or(Err(failure), |folder| Installation::unpack_to(folder.to_owned())))
    }

    fn unpack_to(folder: PathBuf) -> Outcome<Installation> {
        let installation = Installation { folder };
        let include = installation.include_dir();
        let headers = C_HEADERS.map(|(name, bytes)| (include.join(name), bytes));
        for (path, bytes) in headers.into_iter().chain([(installation.runtime(), RUNTIME)]) {
            if !path.metadata().is_ok_and(|found| found.len() == bytes.len() as u64) {
                std::fs::create_dir_all(&include)
                    .map_err(|error| format!("cannot make `{}`: {error}", include.display()))?;
                output::write(&path, bytes)?;
            }
        }
        Ok(installation)
    }

    /// The run-time library, an archive of one object.
    pub fn runtime(&self) -> PathBuf {
        self.folder.join("liboxfort.a")
    }

    pub fn library_dir(&self) -> &Path {
        &self.folder
    }

    pub fn include_dir(&self) -> PathBuf {
        self.folder.join("include")
    }
}
