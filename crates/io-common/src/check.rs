//! What instrumented code tells the checking device.

/// An access gives this many subscripts, for reports.
pub const SUBSCRIPTS: usize = 4;

/// Where a site has its window: the first address, the number of them, and how far an access to one moves.
pub const WINDOW_OFFSET: u64 = 64;

/// The bits of a site, which describes one access in the program.
pub mod flag {
    pub const WRITES: u64 = 1;
    pub const ATOMIC: u64 = 2;
    /// A whole scalar variable, which is private to each iteration that sets it first.
    pub const SCALAR: u64 = 4;
    /// A kernel gets such a value among its arguments, so it need not be mapped.
    pub const BY_VALUE: u64 = 8;
    /// The statement reads what it writes.
    pub const UPDATES: u64 = 16;
    /// A part of a descriptor, which need not have a value.
    pub const OPAQUE: u64 = 32;
    /// The kernel does not write the variable, at least under this name.
    pub const READ_ONLY: u64 = 64;
    /// A scalar dummy argument of a routine, which may stand for an element.
    pub const DUMMY: u64 = 128;
    /// A structure or a string is copied, of which some part must have a value.
    pub const WHOLE: u64 = 256;
    /// An address that is about to be followed, which may differ between the two sides.
    pub const POINTER: u64 = 512;
    /// A region takes the value of a scalar, which it may never use; or it sets its copy.
    pub const CAPTURE: u64 = 1024;
}

/// How new storage is checked.
#[repr(i32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watch {
    /// A temporary, which any code may use.
    Not,
    /// An array or a structure that has a value.
    Set,
    /// It keeps the original's value, so that the program can go on after a report.
    UnsetScalar,
    Unset,
    SetScalar,
    /// A scalar that is `firstprivate` because no clause names it.
    Implied,
    /// A routine's saved variable, which begins only once.
    Saved,
}
