//! What the compiler says of each access in the program.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::sync::atomic::AtomicUsize;

/// The bits of [`Site::flags`].
pub mod flag {
    pub const WRITES: usize = 1;
    pub const ATOMIC: usize = 2;
    /// A whole scalar variable, which is private to each iteration that sets it first.
    pub const SCALAR: usize = 4;
    /// A kernel gets such a value among its arguments, so it need not be mapped.
    pub const BY_VALUE: usize = 8;
    /// The statement reads what it writes.
    pub const UPDATES: usize = 16;
    /// Bytes that are moved without being looked at, some of which may have no value.
    pub const OPAQUE: usize = 32;
}

/// The compiler knows this layout.
#[repr(C)]
pub struct Site {
    /// Starts as 0; then its number among the sites that have been used.
    pub number: AtomicUsize,
    pub flags: usize,
    pub bytes: usize,
    pub rank: usize,
    name: *const c_char,
    file: *const c_char,
    pub line: usize,
    pub column: usize,
}

// SAFETY: its strings are constants.
unsafe impl Sync for Site {}

/// The first subscripts of an access.
pub type Subscripts = [i64; 4];

impl Site {
    pub fn has(&self, flag: usize) -> bool {
        self.flags & flag != 0
    }

    pub fn name(&self) -> Cow<'static, str> {
        // SAFETY: the compiler made it from a constant.
        unsafe { CStr::from_ptr(self.name) }.to_string_lossy()
    }

    pub fn file(&self) -> Cow<'static, str> {
        // SAFETY: likewise.
        unsafe { CStr::from_ptr(self.file) }.to_string_lossy()
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file(), self.line)
    }
}
