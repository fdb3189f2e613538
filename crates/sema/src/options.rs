//! The flags that change what a program means.

use crate::intrinsics::Kinds;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub kinds: Kinds,
    /// A name has no type unless a declaration or an IMPLICIT statement gives it one.
    pub implicit_none: bool,
    pub cray_pointers: bool,
    /// A call that disagrees with an external procedure of the same file gets a warning, not an error.
    pub allow_argument_mismatch: bool,
    pub openacc: bool,
    /// OpenACC that other compilers tolerate is accepted.
    pub acc_lenient: bool,
    /// Fills [`Program::references`](crate::tree::Program::references).
    pub references: bool,
}
