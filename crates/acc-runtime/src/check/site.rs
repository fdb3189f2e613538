//! What the compiler says of each access in the program.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::sync::atomic::AtomicUsize;

use super::windows::Window;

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
    /// A part of a descriptor, which need not have a value.
    pub const OPAQUE: usize = 32;
    /// The kernel does not write the variable, at least under this name.
    pub const READ_ONLY: usize = 64;
    /// A scalar dummy argument of a routine, which may stand for an element.
    pub const DUMMY: usize = 128;
    /// A structure or a string is copied, of which some part must have a value.
    pub const WHOLE: usize = 256;
    /// An address that is about to be followed, which may differ between the two sides.
    pub const POINTER: usize = 512;
    /// A region takes the value of a scalar, which it may never use; or it sets its copy.
    pub const CAPTURE: usize = 1024;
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
    pub window: Window,
}

// SAFETY: its strings are constants.
unsafe impl Sync for Site {}

/// The first subscripts of an access.
pub type Subscripts = [i64; 4];

impl Site {
    pub fn has(&self, flag: usize) -> bool {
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
