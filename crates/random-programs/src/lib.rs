//! Random Fortran programs with defined results, and a comparison of the ways of building them.
//!
//! A program is valid by construction, also after any of its parts is left out, which is how it is shrunk.

mod build;
mod choices;
mod compare;
mod parts;
mod program;
mod support;
mod topics;

pub use compare::{Comparison, Difference};
pub use program::{Program, whole_file};
