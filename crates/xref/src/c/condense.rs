//! Prepares C for the parser, whose time goes by the bytes and the tokens that it is given.

use std::ops::Range;

use oxfort_source::lanes::run_length;

use super::grammar::is_special;
use crate::language::Language;
use crate::lex::{self, Class};

/// The words that make no type by themselves.
const QUALIFIERS: [&str; 7] = ["class", "const", "enum", "struct", "typename", "union", "volatile"];
const LINKAGE: &[u8] = b"extern \"\"";

/// A text without comments and spare blanks, and with four more changes.
///
/// - All names are alike, as are all strings, all characters, all whole numbers and the basic types.
/// - `extern "C" {` and its `}` are left out, so that a header's prototypes stand outside all braces.
/// - `MACRO(name)(` is `name(`, since libraries decorate their functions' names so.
/// - Where an item after the first in parentheses is only words, `*` and `&`, it is left out. The tree still tells
///   whether the list is one of parameters or of arguments, which is all that is needed to read it.
pub struct Condensed {
    pub code: Vec<u8>,
    /// With the keywords, in order.
    pub names: Vec<Placed>,
}

pub struct Placed {
    /// In the original text.
    pub range: Range<usize>,
    /// Where it starts in the code, or would.
    pub start: usize,
    pub fate: Fate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Kept,
    LeftOut,
    /// It was the last word of its item, after one that could be a type.
    LeftOutAfterType,
}

pub fn condense(text: &str, language: Language) -> Condensed {
    let (code, names) = (Vec::with_capacity(text.len()), Vec::new());
    let mut condenser = Condenser { text, code, names, done: 0, open: Vec::new(), has_type: false };
    for token in lex::tokens(text, language) {
        condenser.punctuation(token.range.start);
        match token.rough_class {
            class if token.range.start < condenser.done => condenser.left_out(token.range, class),
            Class::Comment => condenser.replace(token.range.end, b" "),
            Class::Name => condenser.name(token.range),
            // It may also stand between the digits of a number.
            Class::Text if text[token.range.start..].starts_with('\'') => condenser.replace(token.range.end, b"'1'"),
            Class::Text => condenser.replace(token.range.end, b"\"\""),
            Class::Number if text[token.range.clone()].bytes().all(|it| it.is_ascii_digit()) => {
                condenser.replace(token.range.end, b"1")
            }
            _ => condenser.replace(token.range.end, text[token.range].as_bytes()),
        }
    }
    condenser.punctuation(text.len());
    Condensed { code: condenser.code, names: condenser.names }
}

struct Condenser<'a> {
    text: &'a str,
    code: Vec<u8>,
    names: Vec<Placed>,
    /// The text before this place has been copied or left out.
    done: usize,
    /// For each bracket that is open, whether it may hold parameters or arguments.
    open: Vec<bool>,
    /// Of the item that is being left out.
    has_type: bool,
}

impl Condenser<'_> {
    fn replace(&mut self, end: usize, with: &[u8]) {
        self.code.extend_from_slice(with);
        self.done = end;
    }

    fn punctuation(&mut self, end: usize) {
        while self.done < end {
            let byte = self.text.as_bytes()[self.done];
            self.done += 1;
            match byte {
                b' ' | b'\t' if matches!(self.code.last(), None | Some(b' ' | b'\n' | b'(' | b',')) => {
                    self.done += run_length(&self.text.as_bytes()[self.done..], |lanes| lanes.any_of(b" \t"));
                    continue;
                }
                b',' if let Some(length) = self.plain_item() => {
                    (self.done, self.has_type) = (self.done + length, false);
                    continue;
                }
                b'(' => self.open.push(!self.code.trim_ascii_end().ends_with(b"for")),
                b'{' if self.open.is_empty()
                    && let Some(before) = self.code.trim_ascii_end().strip_suffix(LINKAGE) =>
                {
                    let start = before.len();
                    self.code[start..].fill(b' ');
                    continue;
                }
                b'}' if self.open.is_empty() => continue,
                b'{' | b'[' => self.open.push(false),
                b')' | b'}' | b']' => drop(self.open.pop()),
                _ => {}
            }
            self.code.push(byte);
        }
    }

    /// The length of the item that comes next, if it can be left out.
    fn plain_item(&self) -> Option<usize> {
        let rest = self.open.last()?.then_some(&self.text.as_bytes()[self.done..])?;
        let length = run_length(rest, |lanes| lanes.word() | lanes.any_of(b"*& ") | lanes.between(b'\t', b'\r'));
        matches!(rest.get(length)?, b',' | b')').then(|| rest[..length].trim_ascii_end().len())
    }

    fn left_out(&mut self, range: Range<usize>, class: Class) {
        if class == Class::Name {
            let fate = if self.has_type && range.end == self.done { Fate::LeftOutAfterType } else { Fate::LeftOut };
            self.has_type = self.has_type || !QUALIFIERS.contains(&&self.text[range.clone()]);
            self.names.push(Placed { range, start: self.code.len(), fate });
        }
    }

    fn name(&mut self, range: Range<usize>) {
        let wrapper = if self.text.as_bytes()[range.end..].starts_with(b")(") { self.wrapper() } else { None };
        if let Some(start) = wrapper {
            self.code.truncate(start);
            self.code.push(b' ');
            self.open.pop();
        }
        self.names.push(Placed { range: range.clone(), start: self.code.len(), fate: Fate::Kept });
        // A word may also be the prefix of a literal, or the exponent of a number.
        let is_of_literal =
            self.text[range.end..].starts_with(['"', '\'']) || matches!(self.code[..], [.., b'0'..=b'9', b'.']);
        let is_directive = self.code.trim_ascii_end().ends_with(b"#");
        let spelling = match &self.text[range.clone()] {
            word if is_of_literal || is_directive => word,
            "char" | "double" | "float" => "int",
            word if is_special(word) => word,
            _ => "x",
        };
        self.replace(range.end + usize::from(wrapper.is_some()), spelling.as_bytes());
    }

    /// Where the `MACRO(` starts that the code ends with.
    fn wrapper(&self) -> Option<usize> {
        let last = self.names.last().filter(|last| last.fate == Fate::Kept)?;
        let (outer, rest) = self.code.split_at_checked(last.start)?;
        let name = &self.text[last.range.clone()];
        let is_last = rest.strip_suffix(b"(").is_some_and(|word| word == name.as_bytes() || word == b"x");
        let is_macro = is_last && !name.contains(char::is_lowercase);
        (is_macro && !outer.trim_ascii_end().ends_with(b"define")).then_some(last.start)
    }
}
