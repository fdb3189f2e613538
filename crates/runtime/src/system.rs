//! What input/output and the intrinsic procedures both ask of the system.

use std::ffi::{CString, OsStr, c_int};
use std::io;
use std::os::unix::ffi::OsStrExt;

use crate::strings;

/// A Fortran string as the name of something, which ends before the trailing blanks or at a NUL.
pub fn name(text: &[u8]) -> &OsStr {
    OsStr::from_bytes(strings::trim(text).split(|&byte| byte == 0).next().unwrap_or_default())
}

/// The outcome of a C function that gives zero or sets `errno`.
pub fn outcome(result: c_int) -> io::Result<()> {
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Whether the process may use the file at `path` in the way that `mode` of access(2) says.
pub fn access(path: &OsStr, mode: c_int) -> io::Result<()> {
    let path = CString::new(path.as_bytes())?;
    // SAFETY: a NUL ends the path.
    outcome(unsafe { libc::access(path.as_ptr(), mode) })
}
