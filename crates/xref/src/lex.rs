//! Just enough of each language's lexical rules to colour its text and to find its names.

use std::ops::Range;

use oxfort_source::lanes::{Lanes, Mask, line_length, run_length};
use oxfort_syntax::acc::{CLAUSES, DIRECTIVES};

use crate::language::Language;
use crate::words::word_end;

const SENTINEL: &str = "$acc";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Name,
    Keyword,
    Number,
    Text,
    Comment,
    /// The sentinel and the words of a directive.
    Directive,
}

pub struct Token {
    pub range: Range<usize>,
    /// A keyword is still a `Name` here, since few callers need to look it up.
    pub rough_class: Class,
    in_directive: bool,
}

impl Token {
    #[inline]
    pub fn class(&self, text: &str, language: Language) -> Class {
        match self.rough_class {
            Class::Name if self.in_directive && is_openacc(&text[self.range.clone()]) => Class::Directive,
            Class::Name if language.is_keyword(text, self.range.clone()) => Class::Keyword,
            class => class,
        }
    }
}

fn is_openacc(word: &str) -> bool {
    let clauses = CLAUSES.iter().flat_map(|clause| clause.names.iter().copied());
    let directives = DIRECTIVES.iter().flat_map(|directive| directive.name.split(' '));
    directives.chain(clauses).chain(["end"]).any(|known| known.eq_ignore_ascii_case(word))
}

/// All but blanks and punctuation, in order.
#[inline]
pub fn tokens(text: &str, language: Language) -> impl Iterator<Item = Token> {
    let (mut at, mut in_directive) = (if language == Language::Plain { text.len() } else { 0 }, false);
    std::iter::from_fn(move || {
        loop {
            let line_ends = |lanes: Lanes| if in_directive { lanes.any_of(b"\n") } else { 0 };
            let start = at + run_length(&text.as_bytes()[at..], |lanes| !(may_start(lanes) | line_ends(lanes)));
            if start == text.len() {
                return None;
            }
            let (end, class) = token_at(text, start, language);
            at = end;
            match class {
                Some(Class::Directive) => in_directive = text.as_bytes()[start] != b'#',
                None => in_directive &= text.as_bytes()[start] != b'\n',
                _ => {}
            }
            if let Some(rough_class) = class {
                return Some(Token { range: start..end, rough_class, in_directive });
            }
        }
    })
}

/// The bytes that can start a token in some language, and a few rare ones.
#[inline]
fn may_start(lanes: Lanes) -> Mask {
    lanes.between(b'!', b'*') & !lanes.between(b'(', b')') | lanes.between(b'.', b'9') | lanes.between(b'A', 0xff)
}

/// The end and the class of what starts at `start`.
#[inline]
fn token_at(text: &str, start: usize, language: Language) -> (usize, Option<Class>) {
    let (bytes, is_fortran) = (text.as_bytes(), language.is_fortran());
    let (rest, starts_line) = (&bytes[start..], start == 0 || bytes[start - 1] == b'\n');
    let line_end = || start + line_length(rest);
    let comment = || match rest.get(1..=SENTINEL.len()) {
        Some(word) if word.eq_ignore_ascii_case(SENTINEL.as_bytes()) => {
            (start + 1 + SENTINEL.len(), Some(Class::Directive))
        }
        _ => (line_end(), Some(Class::Comment)),
    };
    match rest {
        [b'c' | b'C' | b'*', ..] if starts_line && language == Language::FixedForm => comment(),
        [b'!', ..] if is_fortran => comment(),
        [b'R', b'"', ..] if !is_fortran => (start + raw_length(rest).unwrap_or(1), Some(Class::Text)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (word_end(text, start), Some(Class::Name)),
        [b'0'..=b'9', ..] => match word_end(text, start) {
            // An exponent or a kind may follow the point directly.
            end if is_fortran && bytes.get(end) == Some(&b'.') && !is_dotted(&bytes[end..]) => {
                (word_end(text, end + 1), Some(Class::Number))
            }
            end => (end, Some(Class::Number)),
        },
        [b'#', ..] if starts_line => {
            (word_end(text, text.len() - text[start + 1..].trim_start_matches(' ').len()), Some(Class::Directive))
        }
        [b'/', b'/', ..] if !is_fortran => (line_end(), Some(Class::Comment)),
        [b'/', b'*', inner @ ..] if !is_fortran => {
            (memchr::memmem::find(inner, b"*/").map_or(text.len(), |length| start + length + 4), Some(Class::Comment))
        }
        [b'"' | b'\'', ..] => (start + quoted_length(rest, !is_fortran), Some(Class::Text)),
        [b'.', ..] if is_fortran && is_dotted(rest) => (word_end(text, start + 1) + 1, Some(Class::Keyword)),
        [0x80..=0xff, ..] => match word_end(text, start) {
            end if end > start => (end, Some(Class::Name)),
            _ => (text.ceil_char_boundary(start + 1), None),
        },
        _ => (start + 1, None),
    }
}

/// A string ends with its line at the latest, unless that is continued by an escape.
fn quoted_length(bytes: &[u8], has_escapes: bool) -> usize {
    let (quote, mut is_escaped) = (bytes[0], false);
    let ends = |&byte: &u8| {
        let ends = !is_escaped && (byte == b'\n' || byte == quote);
        is_escaped = if is_escaped { byte == b'\r' } else { has_escapes && byte == b'\\' };
        ends
    };
    bytes[1..].iter().position(ends).map_or(bytes.len(), |at| at + 1 + usize::from(bytes[at + 1] == quote))
}

/// Of C++'s `R"delimiter(...)delimiter"`, whose delimiter has at most 16 characters.
fn raw_length(bytes: &[u8]) -> Option<usize> {
    let open = 2 + bytes[2..].iter().take(17).position(|&byte| byte == b'(')?;
    let close = [b")", &bytes[2..open], b"\""].concat();
    Some(memchr::memmem::find(bytes, &close).map_or(bytes.len(), |at| at + close.len()))
}

/// Whether the text starts with an operator such as `.and.`.
fn is_dotted(bytes: &[u8]) -> bool {
    let letters = bytes[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    letters > 0 && bytes.get(1 + letters) == Some(&b'.')
}
