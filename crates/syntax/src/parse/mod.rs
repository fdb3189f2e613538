//! The parser.
//!
//! It has two levels. Functions over a [`cursor::Cursor`] parse the inside of one statement, and fail with the first
//! error. Functions over the [`Stream`] of statements build constructs and units; they report errors and go on.

mod action;
mod attribute;
mod block;
mod classify;
mod construct;
mod controlled;
mod cursor;
mod declaration;
mod definition;
mod directive;
mod expr;
mod header;
mod io;
mod literal;
mod region;
mod specification;
mod storage;
mod stream;
mod subprogram;
mod type_spec;
mod unit;

use oxfort_source::Diagnostics;

use crate::prescan::Source;
use crate::{Options, ast};
use cursor::Code;
use stream::Stream;

pub(crate) fn parse(source: Source, options: &Options, diagnostics: &mut Diagnostics) -> ast::File {
    let statements = source.statements.len();
    let code = Code { text: &source.text, options, names: Vec::with_capacity(6 * statements).into() };
    let mut stream = Stream::new(&code, &source.statements, diagnostics);
    let units = unit::units(&mut stream);
    let (repeated_names, names) = (stream.repeated_names, code.names.take());
    ast::File { units, statements, names, code: source.text.bytes, repeated_names }
}
