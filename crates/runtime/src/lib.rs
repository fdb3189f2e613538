//! The run-time library: I/O, strings and the system.
//!
//! Compiled programs call the `oxf_` symbols, which have the C ABI. A string is an address and a length in
//! characters, unless its type says that a NUL ends it.

pub mod backtrace;
pub mod c_descriptor;
pub mod error;
pub mod foreign;
pub mod intrinsics;
pub mod io;
pub mod memory;
pub mod program;
pub mod strings;
pub mod system;
mod trampoline;
