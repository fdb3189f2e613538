//! Files, and the statements that connect, position and ask about them.

pub mod channel;
mod convert;
pub mod inquire;
pub mod internal;
pub mod open;
pub mod position;
