//! Preprocessor, prescanner and parser.
//!
//! The preprocessor expands a file as traditional `cpp` does; the prescanner turns either source form into
//! statements with no comments, continuations or letter case left; the parser builds the [`ast`] from those. Each
//! byte keeps its place on the way. The result is always a tree and diagnostics, and no symbols are known here.

pub mod acc;
pub mod ast;
pub mod edition;
mod include;
mod options;
mod parse;
mod preprocess;
mod prescan;
mod text;

use oxfort_source::{Diagnostics, FileId, SourceMap};

pub use options::{DebugLines, MacroOption, Options, SourceForm};
pub use preprocess::{Preprocessed, preprocess};

use text::Input;

/// Parses a source file, and the files that it includes.
pub fn parse(map: &mut SourceMap, file: FileId, options: &Options, diagnostics: &mut Diagnostics) -> ast::File {
    let input = if options.preprocess {
        Input::Expanded(preprocess(map, file, options, diagnostics).text)
    } else {
        Input::file(map, file)
    };
    let source = prescan::prescan(map, &input, options, diagnostics);
    let tree = parse::parse(source, options, diagnostics);
    if let Some(edition) = options.edition {
        edition.check(map, &tree, diagnostics);
    }
    tree
}
