//! Preprocessor, prescanner and parser.
