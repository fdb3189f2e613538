//! The log through which device code prints and stops.

pub const BYTES: usize = 1 << 20;

/// Device code writes no records yet.
///
/// # Safety
/// `log` addresses [`BYTES`] bytes.
pub unsafe fn replay(_log: *mut u8) {}
