//! Reads a file byte by byte, joining the lines that end in a backslash.

use oxfort_source::Span;

use crate::text::{count_while, is_blank};

/// Stands for a comment in a directive, where it parts two names without putting a blank between them.
pub(super) const COMMENT: u8 = 0;

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    base: u32,
    /// Whether the bytes lie in a file from `base` on, rather than all standing for that one place.
    in_file: bool,
    /// Where the last `*/` begins. A `/*` after that is text, as in a Fortran comment that mentions `src/*.f90`.
    last_comment_end: Option<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], base: u32) -> Reader<'a> {
        Reader {
            bytes,
            position: 0,
            base,
            in_file: true,
            last_comment_end: memchr::memmem::find_iter(bytes, b"*/").last(),
        }
    }

    pub fn detached(bytes: &'a [u8], offset: u32) -> Reader<'a> {
        Reader { in_file: false, ..Reader::new(bytes, offset) }
    }

    pub fn at_end(&self) -> bool {
        self.position == self.bytes.len()
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    /// The place of the next byte.
    pub fn offset(&self) -> u32 {
        self.base + if self.in_file { self.position as u32 } else { 0 }
    }

    pub fn peek(&mut self) -> Option<u8> {
        while let [b'\\', rest @ ..] = self.rest() {
            let blanks = count_while(rest, is_blank);
            if rest.get(blanks) != Some(&b'\n') {
                break;
            }
            self.position += blanks + 2;
        }
        self.bytes.get(self.position).copied()
    }

    /// Moves past the byte that `peek` gave.
    pub fn bump(&mut self) {
        self.position += 1;
    }

    pub fn advance(&mut self, length: usize) {
        self.position += length;
    }

    /// Moves past a C comment, if one begins here.
    pub fn skip_comment(&mut self) -> bool {
        let body = self.position + 2;
        if !self.rest().starts_with(b"/*") || self.last_comment_end.is_none_or(|end| end < body) {
            return false;
        }
        self.position = memchr::memmem::find(&self.bytes[body..], b"*/").map_or(body, |length| body + length + 2);
        true
    }

    pub fn skip_line(&mut self) {
        self.logical_line(|_| {});
    }

    /// The rest of the line, with [`COMMENT`] for each comment inside it, and the place of its first physical line.
    pub fn directive_line(&mut self) -> (Vec<u8>, Span) {
        let first = &self.rest()[..count_while(self.rest(), |byte| byte != b'\n')];
        let span = Span::new(self.offset(), self.offset() + first.len() as u32);
        let mut line = Vec::new();
        self.logical_line(|byte| line.push(byte));
        while line.pop_if(|byte| is_blank(*byte) || *byte == COMMENT).is_some() {}
        (line, span)
    }

    fn logical_line(&mut self, mut keep: impl FnMut(u8)) {
        let mut quote = Quote::default();
        while let Some(byte) = self.peek() {
            if byte == b'/' && !quote.is_open() && self.skip_comment() {
                keep(COMMENT);
                continue;
            }
            self.bump();
            if byte == b'\n' {
                break;
            }
            quote.step(byte);
            keep(byte);
        }
    }
}

/// Tracks whether a scan is inside a string. A string ends with its line.
#[derive(Default)]
pub(super) struct Quote(Option<u8>);

impl Quote {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn step(&mut self, byte: u8) {
        match self.0 {
            Some(quote) if byte == quote || byte == b'\n' => self.0 = None,
            None if byte == b'\'' || byte == b'"' => self.0 = Some(byte),
            _ => {}
        }
    }
}
