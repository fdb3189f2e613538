//! The compiler as users and build tools drive it.

mod build_tools;
mod checks;
mod command_line;
mod debugger;
mod device_data;
mod folder;
mod libraries;
mod parts;
mod trees;
mod xref;
