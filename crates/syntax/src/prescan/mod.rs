//! The prescanner: from lines in either source form to statements in one normal form.
//!
//! A statement has no comments or continuation marks, and is in lower case outside its strings. In free form each
//! run of blanks is one space, and in fixed form there are none.

mod builder;
mod fixed;
mod free;

use std::ops::Range;

use oxfort_source::lanes::{line_length, run_length};
use oxfort_source::{Diagnostic, Diagnostics, SourceMap, Span};

use crate::ast::Label;
use crate::include::{self, folder_of};
use crate::text::{BLANKS, Input, Text, count_while, line_marker};
use crate::{Options, SourceForm};
use builder::Builder;

/// Stands like a quote around the characters of a Hollerith constant, after its `h`.
pub(crate) const HOLLERITH: u8 = 1;

pub(crate) struct Source {
    pub text: Text,
    pub statements: Vec<Statement>,
}

pub(crate) struct Statement {
    /// In [`Source::text`], without the label or sentinel. It is never empty, and a zero follows it.
    pub range: Range<usize>,
    pub label: Option<Label>,
    pub sentinel: Sentinel,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sentinel {
    None,
    /// `!$acc`.
    Acc,
    /// `!GCC$`.
    Gcc,
}

/// The length of every sentinel, with its comment character.
const SENTINEL_LENGTH: usize = 5;

pub(crate) fn prescan(map: &mut SourceMap, input: &Input, options: &Options, diagnostics: &mut Diagnostics) -> Source {
    let mut builder = Builder::new(options, diagnostics, input.bytes().len());
    lines(map, input, &mut builder);
    if builder.continued && options.form == SourceForm::Free {
        builder.error_at_end("the statement is continued, but the file ends");
    }
    builder.finish();
    builder.source
}

/// One line of the input, without its line ending.
#[derive(Clone, Copy)]
struct Line<'a> {
    input: &'a Input,
    start: usize,
    bytes: &'a [u8],
}

impl Line<'_> {
    /// The input from `column` on, with the lines after this one.
    #[inline]
    fn onward(&self, column: usize) -> &[u8] {
        &self.input.bytes()[self.start + column..]
    }

    /// The first column from `column` on that is not blank, or the line's length.
    #[inline]
    fn skip_blanks(&self, column: usize) -> usize {
        self.bytes.len().min(column + run_length(self.onward(column), |lanes| lanes.any_of(BLANKS)))
    }

    fn offset(&self, column: usize) -> u32 {
        self.input.offset(self.start + column)
    }

    fn span(&self, columns: Range<usize>) -> Span {
        Span::new(self.offset(columns.start), self.offset(columns.end - 1) + 1)
    }

    /// The sentinel of the comment that begins at `column`.
    fn sentinel(&self, column: usize, options: &Options) -> Sentinel {
        match self.bytes.get(column + 1..column + SENTINEL_LENGTH) {
            Some(word) if options.openacc && word.eq_ignore_ascii_case(b"$acc") => Sentinel::Acc,
            Some(word) if word.eq_ignore_ascii_case(b"gcc$") => Sentinel::Gcc,
            _ => Sentinel::None,
        }
    }
}

/// Returns false if an include failed, after which nothing more is read.
fn lines(map: &mut SourceMap, input: &Input, builder: &mut Builder) -> bool {
    let options = builder.options;
    let all = input.bytes();
    let mut next = 0;
    while next < all.len() {
        let start = next;
        let end = start + line_length(&all[start..]);
        next = end + 1;
        if options.form == SourceForm::Fixed && fixed::is_plain_comment(&all[start..end]) {
            continue;
        }
        // A form feed takes up no column, and a file that was converted twice has two CRs.
        let start = start + count_while(&all[start..end], |byte| byte == b'\x0c');
        let length = all[start..end].iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1);
        let line = Line { input, start, bytes: &all[start..start + length] };
        if let (Some(directive), Input::File { id, .. }) = (line.bytes.strip_prefix(b"#"), input) {
            match line_marker(directive.strip_prefix(b"line").unwrap_or(directive)) {
                Some((number, name)) => map.add_line_marker(*id, next, name, number),
                None => builder.diagnostics.push(unexpected_directive(line.span(0..line.bytes.len()), options)),
            }
        } else if let Some(name) = include_line(line, options).filter(|_| !builder.in_literal()) {
            let at = line.span(line.skip_blanks(0)..line.bytes.len());
            let main = map.files().first().map_or(at, |file| Span::new(file.base, file.base));
            let first_dirs = [folder_of(map, at), folder_of(map, main)];
            match include::load(options, map, name, &first_dirs, at) {
                Ok(file) if lines(map, &Input::file(map, file), builder) => {}
                Ok(_) => return false,
                Err(error) => {
                    builder.diagnostics.push(*error);
                    builder.abandon();
                    return false;
                }
            }
        } else if options.form == SourceForm::Free {
            free::line(line, builder);
        } else {
            fixed::line(line, builder);
        }
    }
    true
}

fn unexpected_directive(span: Span, options: &Options) -> Diagnostic {
    let help = if options.preprocess {
        "a file that INCLUDE names is not preprocessed; use `#include`"
    } else {
        "pass `-cpp`, or give the file an upper-case extension such as `.F90`"
    };
    Diagnostic::warning(span, "this preprocessor directive has no effect").with_help(help)
}

/// The file's name, if the line is an INCLUDE line.
fn include_line<'a>(line: Line<'a>, options: &Options) -> Option<&'a [u8]> {
    let (fixed, indent, line) = (options.form == SourceForm::Fixed, line.skip_blanks(0), line.bytes);
    if !matches!(line.get(indent), Some(b'i' | b'I')) || (fixed && indent == 5 && !line[..5].contains(&b'\t')) {
        return None;
    }
    let last_column = options.fixed_line_length.filter(|_| fixed).unwrap_or(usize::MAX);
    let mut rest = line.get(indent..line.len().min(last_column))?;
    for letter in b"include" {
        let (_, tail) = rest.split_first().filter(|(first, _)| first.eq_ignore_ascii_case(letter))?;
        rest = if fixed { tail.trim_ascii_start() } else { tail };
    }
    let (&quote, rest) = rest.trim_ascii_start().split_first().filter(|(quote, _)| b"'\"".contains(quote))?;
    let (name, rest) = rest.split_at(memchr::memchr(quote, rest)?);
    matches!(rest[1..].trim_ascii_start().first(), None | Some(b'!')).then_some(name)
}
