//! What the compiler and the run-time library both know: formats, I/O specifiers, and the codes that pass
//! between them.

pub mod check;
pub mod device_log;
pub mod directive;
pub mod format;
pub mod gpu;
mod specifier;

pub use specifier::{Operand, Specifier, Statement};

/// The bits that tell the library about the parts of a statement that have no value.
pub mod flags {
    /// The statement has ERR=.
    pub const ERR: u32 = 1;
    /// The statement has END=.
    pub const END: u32 = 2;
    /// The statement has EOR=.
    pub const EOR: u32 = 4;
    /// The format is `*`.
    pub const LIST_DIRECTED: u32 = 8;
}

/// The IOSTAT value of the end-of-file condition.
pub const IOSTAT_END: i32 = -1;
/// The IOSTAT value of the end-of-record condition.
pub const IOSTAT_EOR: i32 = -2;

/// The type of a list item, apart from its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Category {
    Integer,
    Real,
    Complex,
    Logical,
    Character,
    Derived,
}
