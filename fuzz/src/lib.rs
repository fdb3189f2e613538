//! What the fuzz targets do with their input. Each may refuse it, but must not panic, hang or run out of memory.

pub mod io;
pub mod modules;
pub mod source;

use oxfort_ir::text;
use oxfort_xref::query::Query;

/// What can be read must print as text that reads back the same.
pub fn ir_text(text: &str) {
    if let Ok(module) = text::read(text) {
        let printed = text::print(&module);
        let again = text::read(&printed).unwrap_or_else(|error| panic!("line {}: {}", error.line, error.message));
        assert_eq!(printed, text::print(&again));
    }
}

pub fn xref_query(text: &str) {
    match Query::parse(text) {
        Ok(query) => query.terms.iter().for_each(|(_, pattern)| _ = pattern.matches("solver")),
        Err(mistake) => drop(mistake.pointer(text)),
    }
}
