//! What the compiler says of each access in the program.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::sync::atomic::AtomicUsize;

pub use oxfort_io_common::check::flag;
use oxfort_io_common::check::{SUBSCRIPTS, WINDOW_OFFSET};

use super::windows::Window;

/// The compiler knows this layout.
#[repr(C)]
pub struct Site {
    /// Starts as 0; then its number among the sites that have been used.
    pub number: AtomicUsize,
    pub flags: u64,
    pub bytes: usize,
    pub rank: usize,
    name: *const c_char,
    file: *const c_char,
    pub line: usize,
    pub column: usize,
    pub window: Window,
}

const _: () = assert!(std::mem::offset_of!(Site, window) as u64 == WINDOW_OFFSET);

// SAFETY: its strings are constants.
unsafe impl Sync for Site {}

/// The first subscripts of an access.
pub type Subscripts = [i64; SUBSCRIPTS];

impl Site {
    pub fn has(&self, flag: u64) -> bool {
        self.flags & flag != 0
    }

    pub fn name(&self) -> String {
        self.spelling().replace("()", "")
    }

    /// The name, perhaps with `()` where the subscripts go.
    pub fn spelling(&self) -> Cow<'static, str> {
        // SAFETY: the compiler made it from a constant.
        unsafe { CStr::from_ptr(self.name) }.to_string_lossy()
    }

    /// Whether two sites of one object have the same name.
    pub fn is_namesake(&self, other: &Site) -> bool {
        self.name == other.name
    }

    pub fn file(&self) -> Cow<'static, str> {
        // SAFETY: likewise.
        unsafe { CStr::from_ptr(self.file) }.to_string_lossy()
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file(), self.line)
    }
}
