//! List-directed transfer (F2023 13.10), whose values namelist shares.

pub mod input;
pub mod output;
