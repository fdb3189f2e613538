//! Input and output (F2023 clauses 12 and 13), with gfortran's file formats and IOSTAT values.
//!
//! A statement arrives through [`api`] as a series of calls. It locks its unit until it ends, but borrows the unit's
//! state only for one call at a time, so that a function in its list, a defined I/O procedure or STOP can reach the
//! same unit.

pub mod api;
mod defined;
mod edit;
mod error;
pub mod extensions;
mod file;
mod item;
mod list;
mod modes;
mod namelist;
mod number;
mod record;
mod specifiers;
mod table;
mod transfer;
mod unformatted;
mod unit;

pub use table::{flush_all, flush_or_report};
