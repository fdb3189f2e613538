//! The compiler as users and build tools drive it.

mod build_tools;
mod checks;
mod command_line;
mod debugger;
mod device_data;
mod documents;
mod faults;
mod folder;
mod libraries;
mod limits;
mod parts;
mod saved_files;
mod trees;
mod xref;
