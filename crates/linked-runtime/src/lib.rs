//! Both run-time libraries as one, so that a program holds one copy of their state and of Rust's library.
//!
//! The driver's build script builds this crate as a static library.

pub use oxfort_acc_runtime;
pub use oxfort_runtime;
