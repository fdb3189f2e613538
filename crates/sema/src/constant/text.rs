//! Character values.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A string of kind 1 or 4, held as the target stores it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Text {
    kind: u8,
    bytes: Arc<[u8]>,
}

impl Text {
    pub const BLANK: u32 = b' ' as u32;

    /// A string of these character codes. As in gfortran, one that the kind lacks becomes `?`.
    pub fn new(kind: u8, codes: impl IntoIterator<Item = u32>) -> Text {
        let codes = codes.into_iter();
        let bytes = match kind {
            1 => codes.map(|code| u8::try_from(code).unwrap_or(b'?')).collect(),
            _ => codes.flat_map(u32::to_le_bytes).collect(),
        };
        Text { kind, bytes }
    }

    /// A string of kind 1.
    pub fn from_bytes(bytes: &[u8]) -> Text {
        Text::from_storage(1, bytes)
    }

    pub fn from_storage(kind: u8, bytes: &[u8]) -> Text {
        Text { kind, bytes: bytes.into() }
    }

    pub fn kind(&self) -> u8 {
        self.kind
    }

    /// The storage: one or four bytes for each character.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / usize::from(self.kind)
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn codes(&self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + Clone {
        let unit = |bytes: &[u8]| bytes.iter().rev().fold(0, |code, &byte| code << 8 | u32::from(byte));
        self.bytes.chunks_exact(self.kind.into()).map(unit)
    }

    pub fn len_trim(&self) -> usize {
        self.codes().rposition(|code| code != Text::BLANK).map_or(0, |last| last + 1)
    }

    /// The characters at these positions, counted from zero.
    pub fn slice(&self, range: Range<usize>) -> Text {
        let width = usize::from(self.kind);
        Text::from_storage(self.kind, &self.bytes[range.start * width..range.end * width])
    }

    /// Truncates or pads with blanks, as assignment does.
    pub fn with_length(&self, length: usize) -> Text {
        match length.checked_sub(self.len()) {
            Some(0) => self.clone(),
            Some(blanks) => {
                let padding = Text::BLANK.to_le_bytes()[..self.kind.into()].repeat(blanks);
                Text::from_storage(self.kind, &[self.bytes(), &padding].concat())
            }
            None => self.slice(0..length),
        }
    }

    /// Joins two strings of one kind.
    pub fn concat(&self, other: &Text) -> Text {
        Text::from_storage(self.kind, &[self.bytes(), other.bytes()].concat())
    }

    /// Compares as if the shorter string were padded with blanks.
    pub fn compare(&self, other: &Text) -> Ordering {
        let length = self.len().max(other.len());
        self.padded(length).cmp(other.padded(length))
    }

    fn padded(&self, length: usize) -> impl Iterator<Item = u32> {
        self.codes().chain(std::iter::repeat(Text::BLANK)).take(length)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind == 1 {
            return f.write_str(&String::from_utf8_lossy(&self.bytes));
        }
        self.codes().try_for_each(|code| write!(f, "{}", char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}
