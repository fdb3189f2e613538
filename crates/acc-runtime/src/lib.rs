//! The OpenACC run-time library.

pub mod api;
mod check;
mod cores;
pub mod device;
pub mod directive;
pub mod gpu;
pub mod launch;
mod pool;
pub mod present;
mod processor;
pub mod profile;
mod relief;
