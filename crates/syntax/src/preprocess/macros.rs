//! Macro definitions.

use std::cell::Cell;

use oxfort_source::Span;
use rustc_hash::FxHashMap;

use super::reader::{COMMENT, Quote};
use crate::text::{count_while, is_blank};

#[inline]
pub(super) fn starts_identifier(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

#[inline]
pub(super) fn continues_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The length of the identifier that `bytes` begins with, or 0.
pub(super) fn identifier_length(bytes: &[u8]) -> usize {
    if bytes.first().is_some_and(|&byte| starts_identifier(byte)) {
        count_while(bytes, continues_identifier)
    } else {
        0
    }
}

#[derive(Clone)]
pub(super) struct Macro {
    /// `None` for a macro that takes no parentheses. The last may be `...`.
    pub parameters: Option<Vec<Vec<u8>>>,
    body: Vec<u8>,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Macros {
    table: FxHashMap<Vec<u8>, Macro>,
    /// What `#pragma push_macro` has put aside, the newest last.
    saved: Vec<(Vec<u8>, Option<Macro>)>,
    /// By all expansions so far.
    pub bytes_made: Cell<usize>,
    pub is_past_limit: Cell<bool>,
}

impl Macros {
    pub fn get(&self, name: &[u8]) -> Option<&Macro> {
        self.table.get(name)
    }

    pub fn is_defined(&self, name: &[u8]) -> bool {
        self.table.contains_key(name) || name == b"__FILE__" || name == b"__LINE__"
    }

    pub fn undefine(&mut self, name: &[u8]) {
        self.table.remove(name);
    }

    /// Carries out `push_macro("name")` or `pop_macro("name")`, and tells whether the pragma is one of those.
    pub fn pragma(&mut self, operands: &[u8]) -> bool {
        let [start, name, _] = operands.split(|&byte| byte == b'"').collect::<Vec<_>>()[..] else { return false };
        match &start[..identifier_length(start)] {
            b"push_macro" => self.saved.push((name.to_vec(), self.get(name).cloned())),
            b"pop_macro" => {
                match self.saved.iter().rposition(|(saved, _)| saved == name).map(|at| self.saved.remove(at)) {
                    Some((name, Some(definition))) => drop(self.table.insert(name, definition)),
                    Some((_, None)) => self.undefine(name),
                    None => {}
                }
            }
            _ => return false,
        }
        true
    }

    /// Takes what follows `#define`.
    pub fn define(&mut self, definition: &[u8], span: Span) -> Result<(), String> {
        let (name, mut body) = definition.split_at(identifier_length(definition));
        if name.is_empty() {
            return Err("expected a macro's name".to_owned());
        }
        let mut parameters = None;
        if let Some(rest) = body.strip_prefix(b"(") {
            let close = memchr::memchr(b')', rest).ok_or("the macro's parameters have no closing `)`")?;
            parameters = Some(parse_parameters(&rest[..close])?);
            body = &rest[close + 1..];
        }
        let body = body[count_while(body, |byte| is_blank(byte) || byte == COMMENT)..].to_vec();
        self.table.insert(name.to_vec(), Macro { parameters, body, span });
        Ok(())
    }

    /// A `#define` line for each macro, in the order of their names.
    pub fn definitions(&self) -> Vec<u8> {
        let line = |(name, definition): (&Vec<u8>, &Macro)| {
            let parameters = definition.parameters.as_ref().map(|list| [b"(", &*list.join(&b','), b")"].concat());
            let body: Vec<u8> = definition.body.iter().copied().filter(|&byte| byte != COMMENT).collect();
            [b"#define ", &name[..], &parameters.unwrap_or_default(), b" ", &body, b"\n"].concat()
        };
        let mut lines: Vec<Vec<u8>> = self.table.iter().map(line).collect();
        lines.sort();
        lines.concat()
    }
}

fn parse_parameters(list: &[u8]) -> Result<Vec<Vec<u8>>, String> {
    let mut parameters: Vec<Vec<u8>> = Vec::new();
    for parameter in list.split(|&byte| byte == b',').filter(|_| !list.trim_ascii().is_empty()) {
        let parameter = parameter.trim_ascii();
        let is_name = !parameter.is_empty() && identifier_length(parameter) == parameter.len();
        if !(is_name || parameter == b"...") || parameters.iter().any(|other| other == parameter || other == b"...") {
            return Err(format!("`{}` cannot be a parameter of this macro", String::from_utf8_lossy(parameter)));
        }
        parameters.push(parameter.to_vec());
    }
    Ok(parameters)
}

impl Macro {
    pub fn is_variadic(&self) -> bool {
        self.parameters.as_ref().and_then(|list| list.last()).is_some_and(|last| last == b"...")
    }

    /// The body with `arguments`, one for each parameter, put in. ISO C's `#` and `##` work too.
    pub fn substitute(&self, arguments: &[Vec<u8>]) -> Vec<u8> {
        let argument = |name: &[u8]| {
            let name = if name == b"__VA_ARGS__" { b"..." } else { name };
            Some(&arguments[self.parameters.as_ref()?.iter().position(|parameter| parameter == name)?][..])
        };
        let (mut out, mut rest, mut quote, mut pasting) = (Vec::new(), &self.body[..], Quote::default(), false);
        while let Some((&byte, tail)) = rest.split_first() {
            let (name, after_name) = rest.split_at(identifier_length(rest));
            if !name.is_empty() {
                let text = argument(name).unwrap_or(name);
                out.extend(if pasting { text.trim_ascii_start() } else { text });
                (rest, pasting) = (after_name, false);
            } else if !quote.is_open() && rest.starts_with(b"##") {
                out.truncate(out.trim_ascii_end().len());
                (rest, pasting) = (rest[2..].trim_ascii_start(), true);
            } else if byte == b'#'
                && !quote.is_open()
                && let Some(text) = argument(&tail[..identifier_length(tail)])
            {
                let parts: Vec<&[u8]> = text.trim_ascii().split(|&byte| byte == b'"').collect();
                out.extend([b"\"", &*parts.join(&b"\"\""[..]), b"\""].concat());
                rest = &tail[identifier_length(tail)..];
            } else {
                quote.step(byte);
                out.extend((byte != COMMENT).then_some(byte));
                (rest, pasting) = (tail, false);
            }
        }
        out
    }
}
