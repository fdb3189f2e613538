//! Preprocessor, prescanner and parser.

pub mod ast;
