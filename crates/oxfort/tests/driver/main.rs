//! The compiler as users and build tools drive it.

mod checks;
mod command_line;
mod folder;
