//! Expands the macros in one line.

use oxfort_source::{Diagnostic, Diagnostics, Name, SourceMap, Span};

use super::macros::{Macro, Macros, continues_identifier, identifier_length, starts_identifier};
use super::reader::{COMMENT, Quote, Reader};
use crate::SourceForm;
use crate::text::{Text, count_while, is_blank};

/// How deep macros may use one another.
const DEPTH_LIMIT: usize = 500;
/// How many bytes the macros of one line may make.
const SIZE_LIMIT: usize = 4 << 20;
/// How many all macros of a file may make.
const TOTAL_LIMIT: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Source(SourceForm),
    /// What follows `#include` or `#line`.
    Operands,
    /// What follows `#if`, where the operand of `defined` becomes 1 or 0.
    Condition,
}

/// The text of a macro, which is being scanned for more macros.
struct Frame<'a> {
    definition: &'a Macro,
    text: Vec<u8>,
    position: usize,
}

pub(super) struct Expander<'a, 'file> {
    macros: &'a Macros,
    map: &'a mut SourceMap,
    diagnostics: &'a mut Diagnostics,
    reader: &'a mut Reader<'file>,
    mode: Mode,
    frames: Vec<Frame<'a>>,
    /// The place of all text in `frames`: the expansion of the outermost macro.
    expansion: u32,
    bytes_made: usize,
}

impl<'a, 'file> Expander<'a, 'file> {
    pub fn new(
        macros: &'a Macros,
        map: &'a mut SourceMap,
        diagnostics: &'a mut Diagnostics,
        reader: &'a mut Reader<'file>,
        mode: Mode,
    ) -> Self {
        Expander { macros, map, diagnostics, reader, mode, frames: Vec::new(), expansion: 0, bytes_made: 0 }
    }

    /// Expands the reader's next line into `out`, with its newline.
    pub fn line(&mut self, out: &mut Text) {
        let rest = self.reader.rest();
        let is_directive = |comment: &[u8]| comment.get(1) == Some(&b'$');
        let fixed = self.mode == Mode::Source(SourceForm::Fixed);
        let mut in_comment = fixed && matches!(rest.first(), Some(b'c' | b'C' | b'*')) && !is_directive(rest);
        let (line_start, mut quote, mut after_defined) = (out.len(), Quote::default(), false);
        while let Some(byte) = self.peek().filter(|&byte| byte != b'\n') {
            if self.frames.is_empty() && self.copy_plain(out, in_comment || quote.is_open()) {
                continue;
            }
            if byte == b'/' && !quote.is_open() && self.frames.is_empty() && self.reader.skip_comment() {
                continue;
            }
            if starts_identifier(byte) && !quote.is_open() && !in_comment {
                let start = out.len();
                self.copy_identifier(out);
                let is_operand = after_defined;
                after_defined = self.mode == Mode::Condition && out.bytes[start..] == *b"defined";
                if is_operand {
                    let value = if self.macros.is_defined(&out.bytes[start..]) { b'1' } else { b'0' };
                    out.truncate(start);
                    out.push(b' ', self.offset());
                    out.push(value, self.offset());
                } else if let Err(error) = self.replace(out, start) {
                    self.diagnostics.push(*error);
                    self.frames.clear();
                    in_comment = true;
                }
                continue;
            }
            if byte == b'!' && !quote.is_open() && self.frames.is_empty() && matches!(self.mode, Mode::Source(_)) {
                let is_continuation_mark = fixed && out.len() - line_start == 5;
                in_comment |= !is_continuation_mark && !is_directive(self.reader.rest());
            }
            quote.step(byte);
            if byte != COMMENT || matches!(self.mode, Mode::Source(_)) {
                out.push(byte, self.offset());
            }
            self.bump();
        }
        out.push(b'\n', self.reader.offset());
        if !self.reader.at_end() {
            self.reader.bump();
        }
    }

    /// Copies at once the source text ahead that needs no care, which is most of it, and tells whether there was any.
    fn copy_plain(&mut self, out: &mut Text, ignores_macros: bool) -> bool {
        let rest = if matches!(self.mode, Mode::Source(_)) { self.reader.rest() } else { &[] };
        let mut length = 0;
        while let Some(&byte) = rest.get(length) {
            if matches!(byte, b'\n' | b'/' | b'\\' | b'\'' | b'"' | b'!') {
                break;
            }
            if ignores_macros || !starts_identifier(byte) {
                length += 1;
                continue;
            }
            // A backslash may join the next line to the name.
            let (name, after) = rest[length..].split_at(identifier_length(&rest[length..]));
            if self.macros.is_defined(name) || after.first() == Some(&b'\\') {
                break;
            }
            length += name.len();
        }
        out.extend(&rest[..length], self.reader.offset());
        self.reader.advance(length);
        length > 0
    }

    fn peek(&mut self) -> Option<u8> {
        while let Some(frame) = self.frames.last() {
            if let Some(&byte) = frame.text.get(frame.position) {
                return Some(byte);
            }
            self.frames.pop();
        }
        self.reader.peek()
    }

    fn bump(&mut self) {
        match self.frames.last_mut() {
            Some(frame) => frame.position += 1,
            None => self.reader.bump(),
        }
    }

    fn offset(&self) -> u32 {
        if self.frames.is_empty() { self.reader.offset() } else { self.expansion }
    }

    /// An identifier ends with the macro text that holds it.
    fn copy_identifier(&mut self, out: &mut Text) {
        loop {
            let next = match self.frames.last() {
                Some(frame) => frame.text.get(frame.position).copied(),
                None => self.reader.peek(),
            };
            let Some(byte) = next.filter(|&byte| continues_identifier(byte)) else { return };
            out.push(byte, self.offset());
            self.bump();
        }
    }

    /// If the identifier at the end of `out` is a macro, takes it away and queues the macro's text.
    fn replace(&mut self, out: &mut Text, start: usize) -> Result<(), Box<Diagnostic>> {
        let span = out.span(start..out.len());
        let Some(definition) = self.macros.get(&out.bytes[start..]) else {
            let text = match &out.bytes[start..] {
                b"__LINE__" => self.map.location(span).1.to_string(),
                b"__FILE__" => format!("\"{}\"", self.map.location(span).0.replace('"', "\"\"")),
                _ => return Ok(()),
            };
            out.truncate(start);
            text.bytes().for_each(|byte| out.push(byte, span.start()));
            return Ok(());
        };
        let name = Name::starting(&out.bytes[start..], out.len() - start);
        let outermost = self.frames.is_empty();
        let error =
            |message: String| Box::new(Diagnostic::error(span, message).with_label(definition.span, "defined here"));
        let arguments = match &definition.parameters {
            None if self.frames.iter().any(|frame| std::ptr::eq(frame.definition, definition)) => return Ok(()),
            None => Vec::new(),
            Some(_) if !self.parenthesis_follows() => return Ok(()),
            Some(parameters) => {
                let last = if definition.is_variadic() { parameters.len() } else { usize::MAX };
                let unclosed = || error(format!("the arguments of the macro `{name}` have no closing `)`"));
                let mut arguments = self.arguments(last).ok_or_else(unclosed)?;
                if parameters.is_empty() && arguments.len() == 1 && arguments[0].trim_ascii().is_empty() {
                    arguments.clear();
                } else if definition.is_variadic() && arguments.len() + 1 == last {
                    arguments.push(Vec::new());
                }
                let (wanted, given) = (parameters.len(), arguments.len());
                if wanted != given {
                    return Err(error(format!("the macro `{name}` takes {wanted} arguments, but is given {given}")));
                }
                arguments
            }
        };
        let text = definition.substitute(&arguments);
        self.bytes_made += text.len() + 1;
        let total = self.macros.bytes_made.get() + text.len() + 1;
        self.macros.bytes_made.set(total);
        let excess = match self.frames.len() {
            DEPTH_LIMIT.. => Some(format!("macros nest more than {DEPTH_LIMIT} deep")),
            _ if self.bytes_made > SIZE_LIMIT => {
                Some(format!("this line's macros make more than {} MiB", SIZE_LIMIT >> 20))
            }
            _ => (total > TOTAL_LIMIT).then(|| format!("this file's macros make more than {} MiB", TOTAL_LIMIT >> 20)),
        };
        if let Some(excess) = excess {
            self.macros.is_past_limit.set(true);
            return Err(error(format!("the expansion of the macro `{name}` is too big: {excess}")));
        }
        if outermost {
            let call = Span::new(span.start(), self.reader.offset().max(span.end()));
            self.expansion = self.map.add_expansion(name, call, definition.span);
        }
        out.truncate(start);
        self.frames.push(Frame { definition, text, position: 0 });
        Ok(())
    }

    fn parenthesis_follows(&self) -> bool {
        let pending = self.frames.iter().rev().flat_map(|frame| &frame.text[frame.position..]);
        pending.chain(self.reader.rest()).find(|&&byte| !is_blank(byte)) == Some(&b'(')
    }

    /// Reads `(a, b)`. Commas do not end the argument whose number is `last`.
    fn arguments(&mut self, last: usize) -> Option<Vec<Vec<u8>>> {
        while self.peek()? != b'(' {
            self.bump();
        }
        self.bump();
        let (mut arguments, mut current) = (Vec::new(), Vec::new());
        let (mut depth, mut quote) = (0_usize, Quote::default());
        loop {
            let byte = self.peek()?;
            if byte == b'/' && !quote.is_open() && self.frames.is_empty() && self.reader.skip_comment() {
                continue;
            }
            self.bump();
            quote.step(byte);
            match byte {
                _ if quote.is_open() => current.push(byte),
                b'\n' => self.join_lines(&mut current),
                b')' if depth == 0 => {
                    arguments.push(current);
                    return Some(arguments);
                }
                b',' if depth == 0 && arguments.len() + 1 < last => arguments.push(std::mem::take(&mut current)),
                _ => {
                    depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
                    current.push(byte);
                }
            }
        }
    }

    /// The expansion is one line, so free form's continuation marks between its arguments go.
    fn join_lines(&mut self, argument: &mut Vec<u8>) {
        argument.truncate(argument.trim_ascii_end().len());
        if argument.pop_if(|byte| *byte == b'&').is_some() {
            let indent = count_while(self.reader.rest(), is_blank);
            if self.reader.rest().get(indent) == Some(&b'&') {
                self.reader.advance(indent + 1);
                return;
            }
        }
        argument.push(b' ');
    }
}
