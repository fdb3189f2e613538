//! What a piece of code reads and writes, and what follows from that. One analysis serves array assignments,
//! `kernels`, `loop auto` and the loop optimisations.

mod access;
mod dependence;
mod facts;
mod path;
mod poly;
pub mod scalars;
mod values;

pub use access::{Access, Nest};
pub use dependence::Dependence;
pub use facts::{Context, Facts};
