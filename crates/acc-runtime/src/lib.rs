//! The OpenACC run-time library.

pub mod api;
pub mod device;
pub mod present;
