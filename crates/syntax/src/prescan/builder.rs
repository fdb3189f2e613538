//! Builds statements from the parts of lines that hold code.

use oxfort_source::lanes::{Lanes, Mask, leading};
use oxfort_source::{Diagnostic, Diagnostics, Span};

use super::{HOLLERITH, Line, Sentinel, Source, Statement};
use crate::ast::Label;
use crate::text::{BLANKS, Text, count_while};
use crate::{Options, SourceForm};

const TYPICAL_STATEMENT_BYTES: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Code,
    /// With the quote, and where in the text it stands.
    String(u8, usize),
    /// With the number of characters still to come.
    Hollerith(usize),
}

pub(super) struct Builder<'a> {
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    pub source: Source,
    /// Of the statement that is being built.
    pub sentinel: Sentinel,
    /// Whether the last line ended in `&`.
    pub continued: bool,
    /// The blanks that the last line of fixed form lacked.
    pub padding: usize,
    start: usize,
    context: Context,
    /// Whether the statement has had an error, and is to be left out.
    spoilt: bool,
}

impl<'a> Builder<'a> {
    pub fn new(options: &'a Options, diagnostics: &'a mut Diagnostics, bytes: usize) -> Builder<'a> {
        let statements = Vec::with_capacity(bytes / TYPICAL_STATEMENT_BYTES);
        Builder {
            options,
            diagnostics,
            source: Source { text: Text::with_capacity(bytes + 2 * Lanes::COUNT), statements },
            sentinel: Sentinel::None,
            continued: false,
            padding: 0,
            start: 0,
            context: Context::Code,
            spoilt: false,
        }
    }

    fn current(&self) -> &[u8] {
        &self.source.text.bytes[self.start..]
    }

    pub fn is_empty(&self) -> bool {
        self.current().is_empty()
    }

    pub fn in_literal(&self) -> bool {
        self.context != Context::Code
    }

    pub fn error(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.spoilt, true) {
            self.diagnostics.push(error);
        }
    }

    pub fn error_at_end(&mut self, message: &str) {
        let offset = self.source.text.offsets.last().copied().unwrap_or(0);
        self.error(Diagnostic::error(Span::new(offset, offset + 1), message));
    }

    /// Forgets all statements, for there is no sense in parsing a part of a file.
    pub fn abandon(&mut self) {
        self.source.statements.clear();
        (self.spoilt, self.continued) = (true, false);
    }

    /// Parts two tokens of free form.
    pub fn blank(&mut self, offset: u32) {
        if self.current().last().is_some_and(|&last| last != b' ') {
            self.source.text.push(b' ', offset);
        }
    }

    /// Lets a string or Hollerith constant of fixed form run to the last column.
    pub fn pad(&mut self) {
        let offset = self.source.text.offsets.last().copied().unwrap_or(0);
        for _ in 0..std::mem::take(&mut self.padding) {
            if self.in_literal() {
                self.literal_byte(b' ', offset);
            }
        }
    }

    /// Takes the code of `line` from `column` on. Returns the column where it ends.
    pub fn feed(&mut self, line: Line, column: usize) -> usize {
        let free = self.options.form == SourceForm::Free;
        let mut escaped = false;
        self.continued = false;
        let mut next = column;
        while let Some(&byte) = line.bytes.get(next) {
            let column = next;
            next += if self.in_literal() { 0 } else { self.take_plain(line, column) };
            if next > column {
                continue;
            }
            next += 1;
            let offset = line.offset(column);
            if free && byte == b'&' {
                let rest = line.bytes[column + 1..].trim_ascii_start();
                if rest.is_empty() || (rest[0] == b'!' && !self.in_literal()) {
                    self.continued = true;
                    return column + 1;
                }
            }
            match byte {
                _ if std::mem::take(&mut escaped) => self.source.text.push(byte, offset),
                _ if self.in_literal() => {
                    escaped = byte == b'\\' && self.options.backslash && matches!(self.context, Context::String(..));
                    self.literal_byte(byte, offset);
                }
                b'!' => return column,
                b';' if self.sentinel == Sentinel::None => self.finish(),
                b'\'' | b'"' => {
                    self.context = Context::String(byte, self.source.text.len());
                    self.source.text.push(byte, offset);
                }
                b'h' | b'H' => {
                    let length = hollerith_length(self.current()).filter(|_| self.sentinel == Sentinel::None);
                    self.source.text.push(b'h', offset);
                    if let Some(length) = length {
                        self.source.text.push(HOLLERITH, offset);
                        self.context = Context::Hollerith(length);
                    }
                }
                b'&' | b';' => self.source.text.push(byte, offset),
                _ => {
                    let message =
                        format!("{} can stand only in a comment or a character literal", stray(&line.bytes[column..]));
                    self.error(Diagnostic::error(line.span(column..column + 1), message));
                }
            }
        }
        line.bytes.len()
    }

    /// Takes the code from `column` on that cannot begin a literal or end the statement, and gives its length.
    fn take_plain(&mut self, line: Line, first: usize) -> usize {
        let (free, mut column) = (self.options.form == SourceForm::Free, first);
        loop {
            let lanes = Lanes::of(line.onward(column));
            let blanks = lanes.any_of(BLANKS);
            let hollerith = lanes.any_of(b"hH") & ((lanes.digits() | blanks) << 1 | 1);
            let plain = (lanes.between(b'!', b'~') | blanks) & !(lanes.any_of(b"!&;'\"") | hollerith);
            let length = leading(plain).min(line.bytes.len() - column);
            let follows_blank = Mask::from(self.current().last().is_none_or(|&last| last == b' '));
            let spare = if free { blanks & (blanks << 1 | follows_blank) } else { blanks };
            let picks = !spare & ((1 << length) - 1);
            if picks != 0 {
                let normal = lanes.bytes().map(|byte| byte.to_ascii_lowercase().max(b' '));
                self.source.text.extend_picked(normal, line.input.offsets(line.start + column), picks);
            }
            column += length;
            if length < Lanes::COUNT {
                return column - first;
            }
        }
    }

    fn literal_byte(&mut self, byte: u8, offset: u32) {
        self.source.text.push(byte, offset);
        self.context = match self.context {
            Context::String(quote, _) if byte == quote => Context::Code,
            Context::Hollerith(1) => {
                self.source.text.push(HOLLERITH, offset);
                Context::Code
            }
            Context::Hollerith(left) => Context::Hollerith(left - 1),
            context => context,
        };
    }

    /// Ends the statement, if one has begun.
    pub fn finish(&mut self) {
        self.pad();
        match std::mem::replace(&mut self.context, Context::Code) {
            Context::Code => {}
            _ if self.sentinel == Sentinel::Gcc => self.spoilt = true,
            Context::Hollerith(_) => self.error_at_end("the statement ends inside a Hollerith constant"),
            Context::String(_, start) => {
                let span = self.source.text.span(start..start + 1);
                self.error(Diagnostic::error(span, "this character literal has no closing quote"));
            }
        }
        let end = self.start + self.current().trim_ascii_end().len();
        let label = self.take_label();
        if self.start < end && !self.spoilt {
            self.source.statements.push(Statement { range: self.start..end, label, sentinel: self.sentinel });
            let offset = self.source.text.offsets[end - 1];
            self.source.text.truncate(end);
            self.source.text.push(0, offset);
        } else if let Some(label) = label {
            self.error(Diagnostic::error(label.span, "a label needs a statement after it"));
        }
        self.start = self.source.text.len();
        (self.sentinel, self.continued, self.spoilt) = (Sentinel::None, false, false);
    }

    fn take_label(&mut self) -> Option<Label> {
        let length = count_while(self.current(), |byte| byte.is_ascii_digit());
        if length == 0 || self.sentinel != Sentinel::None {
            return None;
        }
        let span = self.source.text.span(self.start..self.start + length);
        let label = Label::from_digits(&self.current()[..length], span);
        let next = self.current().get(length).copied();
        if label.is_none() {
            self.error(Diagnostic::error(span, Label::RULE));
        } else if self.options.form == SourceForm::Free && next.is_some_and(|byte| byte != b' ') {
            self.error(Diagnostic::error(span, "a label needs a blank after it"));
        }
        self.start += length + usize::from(next == Some(b' '));
        label
    }
}

/// The count that `statement` ends in, if an `h` after it would begin a Hollerith constant.
fn hollerith_length(statement: &[u8]) -> Option<usize> {
    let digits = statement.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    if digits == 0 {
        return None;
    }
    let (before, count) = statement.split_at(statement.len() - digits);
    let in_format = || {
        let keyword =
            before[count_while(before, |byte| byte.is_ascii_digit() || byte == b' ')..].strip_prefix(b"format");
        before[0].is_ascii_digit() && keyword.is_some_and(|rest| rest.trim_ascii_start().starts_with(b"("))
    };
    let possible = match before.trim_ascii_end().last()? {
        b'(' | b')' | b'[' | b',' | b'/' | b'=' | b'+' | b'-' | b'.' | b'<' | b'>' => true,
        // A repeat count or a product, but not `real*8 h`.
        b'*' => before.iter().any(|byte| b"/=".contains(byte)),
        b'x' | b':' | b'$' | b'\'' | b'"' | &HOLLERITH => in_format(),
        _ => false,
    };
    std::str::from_utf8(count).ok().filter(|_| possible)?.parse().ok().filter(|&count| count > 0)
}

/// Names the character that `bytes` start with. Most come with text that is pasted from a page.
fn stray(bytes: &[u8]) -> String {
    let first = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    match first {
        Some('\u{a0}') => "a no-break space".to_owned(),
        Some(character) if !character.is_ascii() => format!("`{character}` (U+{:04X})", u32::from(character)),
        _ => format!("the byte 0x{:02x}", bytes[0]),
    }
}
