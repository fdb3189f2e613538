//! Prepares C for the parser, whose time goes by the bytes and the tokens that it is given.

use std::ops::Range;

use crate::language::Language;
use crate::lex::{self, Class};

/// A text without comments and spare blanks, and with two more changes.
///
/// - `MACRO(name)(` is `name(`, since libraries decorate their functions' names so.
/// - A later argument that is just a name, its address or a number is left out, since no grammar is needed to read it.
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
    pub is_left_out: bool,
}

pub fn condense(text: &str, language: Language) -> Condensed {
    let mut condenser =
        Condenser { text, language, code: Vec::with_capacity(text.len()), names: Vec::new(), open: Vec::new() };
    let mut done = 0;
    for token in lex::tokens(text, language) {
        condenser.punctuation(done..token.range.start);
        done = match token.rough_class {
            Class::Comment => condenser.comment(token.range),
            Class::Name | Class::Number => condenser.word(token.range.clone(), token.rough_class),
            _ => condenser.copy(token.range),
        };
    }
    condenser.punctuation(done..text.len());
    Condensed { code: condenser.code, names: condenser.names }
}

struct Condenser<'a> {
    text: &'a str,
    language: Language,
    code: Vec<u8>,
    names: Vec<Placed>,
    /// For each bracket that is open, whether it may hold arguments.
    open: Vec<bool>,
}

/// Each method that takes a token gives the place where the text goes on.
impl Condenser<'_> {
    fn copy(&mut self, range: Range<usize>) -> usize {
        self.code.extend_from_slice(&self.text.as_bytes()[range.clone()]);
        range.end
    }

    fn comment(&mut self, range: Range<usize>) -> usize {
        self.code.push(b' ');
        range.end
    }

    fn punctuation(&mut self, range: Range<usize>) {
        for &byte in self.text.as_bytes().get(range).unwrap_or_default() {
            match byte {
                b' ' | b'\t' if matches!(self.code.last(), None | Some(b' ' | b'\n' | b'(' | b',')) => continue,
                b'(' => self.open.push(!self.code.trim_ascii_end().ends_with(b"for")),
                b'{' | b'[' => self.open.push(false),
                b')' | b'}' | b']' => drop(self.open.pop()),
                _ => {}
            }
            self.code.push(byte);
        }
    }

    fn word(&mut self, range: Range<usize>, class: Class) -> usize {
        let after = &self.text.as_bytes()[range.end..];
        let ends_argument = matches!(after.trim_ascii_start().first(), Some(b',' | b')'));
        let is_keyword = || self.language.keywords().contains(&self.text[range.clone()]);
        let comma = if ends_argument { self.comma().filter(|_| !is_keyword()) } else { None };
        let wrapper = if class == Class::Name && after.starts_with(b")(") { self.wrapper() } else { None };
        if let Some(start) = comma.or(wrapper) {
            self.code.truncate(start);
        }
        self.code.extend(wrapper.map(|_| b' '));
        if class == Class::Name {
            self.names.push(Placed { range: range.clone(), start: self.code.len(), is_left_out: comma.is_some() });
        }
        match (comma, wrapper) {
            (Some(_), _) => range.end,
            (_, Some(_)) => {
                self.open.pop();
                self.copy(range) + ")".len()
            }
            _ => self.copy(range),
        }
    }

    /// Where the comma is that the code ends with, in a list of arguments.
    fn comma(&self) -> Option<usize> {
        let before = self.code.strip_suffix(b"&").unwrap_or(&self.code).trim_ascii_end().strip_suffix(b",")?;
        (self.open.last() == Some(&true) && !self.code[before.len()..].contains(&b'\n')).then_some(before.len())
    }

    /// Where the `MACRO(` starts that the code ends with.
    fn wrapper(&self) -> Option<usize> {
        let (before, last) = (self.code.strip_suffix(b"(")?, self.names.last()?);
        let (outer, name) = (before.get(..last.start)?, before.get(last.start..)?);
        let is_macro = name == self.text[last.range.clone()].as_bytes() && !name.iter().any(u8::is_ascii_lowercase);
        (is_macro && !outer.trim_ascii_end().ends_with(b"define")).then_some(last.start)
    }
}
