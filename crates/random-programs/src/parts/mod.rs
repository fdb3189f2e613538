//! What several topics are made of.

pub mod frame;
pub mod number;
pub mod scratch;
pub mod section;
pub mod subscript;
