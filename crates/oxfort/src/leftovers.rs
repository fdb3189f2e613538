//! Leaves no temporary file behind when the compiler is interrupted or crashes.

use std::ffi::c_int;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::report::Outcome;

static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// Whoever makes a temporary file that is not listed in [`FOLDERS`] shares this lock.
static WRITERS: RwLock<()> = RwLock::new(());

/// A temporary folder.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Outcome<Scratch> {
        let mut listed = FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::Builder::new().prefix("oxfort-").tempdir();
        let folder = folder.map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        listed.push(folder.path().to_owned());
        Ok(Scratch(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).retain(|folder| folder != self.path());
    }
}

/// Makes an interruption wait for `write`, which must be quick and must not call this function again.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITERS.read();
    write()
}

/// For a thread that has crashed, and so may hold the lock itself.
pub fn remove_after_crash() {
    FOLDERS.try_lock().iter().for_each(|folders| remove(folders));
}

fn remove(folders: &[PathBuf]) {
    // The process is ending, so what cannot be removed stays.
    folders.iter().for_each(|folder| drop(std::fs::remove_dir_all(folder)));
}

/// The signals by which a user or a build tool ends the compiler.
pub struct Interruptions(Signals);

impl Interruptions {
    pub fn catch() -> io::Result<Interruptions> {
        let signals = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];
        Signals::new(signals.into_iter().filter(|&signal| !is_ignored(signal))).map(Interruptions)
    }

    /// Waits for one, cleans up, and ends the process as the signal would have.
    pub fn serve(mut self) {
        for signal in &mut self.0 {
            let (_writers, folders) = (WRITERS.write(), FOLDERS.lock().unwrap_or_else(PoisonError::into_inner));
            remove(&folders);
            drop(signal_hook::low_level::emulate_default_handler(signal));
        }
    }
}

/// As under `nohup`.
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}
