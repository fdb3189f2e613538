//! Whether a value that does not fit its kind is an error.
//!
//! Like the processor's own floating-point modes, this belongs to the thread, since every operation on constants needs it.

use std::cell::Cell;

use super::{Arith, ArithError};

thread_local!(static IS_CHECKED: Cell<bool> = const { Cell::new(true) });

/// Runs `work`. Unless ranges are checked, integers wrap in it, and reals become infinite or NaN.
pub fn with_range_check<T>(is_checked: bool, work: impl FnOnce() -> T) -> T {
    let outer = IS_CHECKED.replace(is_checked);
    let result = work();
    IS_CHECKED.set(outer);
    result
}

/// Fails with `error` if ranges are checked.
pub(super) fn exceeded(error: ArithError) -> Arith<()> {
    if IS_CHECKED.get() { Err(error) } else { Ok(()) }
}
