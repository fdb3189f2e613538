//! The current record of a formatted file, held in memory so that edit descriptors can move about in it.

use std::ops::Range;

use super::error::{Result, end_of_record};
use super::item;
use crate::strings;

/// Characters of any kind, one byte each, so that editing need not care about kinds and encodings.
#[derive(Default)]
pub struct Text {
    /// Each character's code, or `?` where that needs more than a byte.
    pub bytes: Vec<u8>,
    /// The codes of the characters beyond ASCII that came from a string of kind 4 or from UTF-8, and otherwise 0.
    /// It ends at the last of them.
    wide: Vec<u32>,
}

impl Text {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.wide.clear();
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    fn wide_code(&self, index: usize) -> Option<u32> {
        self.wide.get(index).copied().filter(|&code| code != 0)
    }

    pub fn code(&self, index: usize) -> u32 {
        self.wide_code(index).unwrap_or(self.bytes[index].into())
    }

    fn set(&mut self, index: usize, code: u32) {
        self.bytes[index] = u8::try_from(code).unwrap_or(b'?');
        if code >= 0x80 {
            self.wide.resize(self.wide.len().max(index + 1), 0);
            self.wide[index] = code;
        }
    }

    pub fn push(&mut self, code: u32) {
        self.bytes.push(0);
        self.set(self.len() - 1, code);
    }

    #[inline]
    pub fn extend(&mut self, other: &Self, range: Range<usize>) {
        if other.wide.is_empty() {
            self.bytes.extend_from_slice(&other.bytes[range]);
        } else {
            range.for_each(|index| self.push(other.code(index)));
        }
    }

    /// Assigns the characters in `range` to a string of this `kind`.
    pub fn assign_to(&self, range: Range<usize>, variable: &mut [u8], kind: u8) {
        if kind != 4 {
            return strings::assign(variable, &self.bytes[range]);
        }
        let codes = range.map(|index| self.code(index)).chain(std::iter::repeat(b' '.into()));
        variable.as_chunks_mut().0.iter_mut().zip(codes).for_each(|(bytes, code)| *bytes = code.to_le_bytes());
    }

    /// Reads `bytes` as UTF-8, and says whether they are that.
    pub fn decode(&mut self) -> bool {
        if self.bytes.is_ascii() {
            return true;
        }
        let Ok(text) = String::from_utf8(std::mem::take(&mut self.bytes)) else { return false };
        text.chars().for_each(|character| self.push(character.into()));
        true
    }

    /// The first `count` characters in UTF-8.
    pub fn encode(&self, count: usize) -> Vec<u8> {
        let mut encoded = Vec::with_capacity(count);
        for (index, &byte) in self.bytes[..count].iter().enumerate() {
            match self.wide_code(index).and_then(char::from_u32) {
                Some(character) => encoded.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                None => encoded.push(byte),
            }
        }
        encoded
    }
}

#[derive(Default)]
pub struct Record {
    pub text: Text,
    /// Where the next character is transferred. It may lie beyond the end.
    pub position: usize,
    /// The left tab limit.
    pub left_limit: usize,
    /// How long `text` may grow on output.
    pub room: usize,
    /// How many characters before `text` have already gone to the file.
    pub released: usize,
    /// Whether a list-directed child statement has taken the end of the record as the separator after its last value.
    pub is_spent: bool,
}

impl Record {
    pub fn restart(&mut self, room: usize) {
        self.text.clear();
        (self.position, self.left_limit, self.room, self.released) = (0, 0, room, 0);
        self.is_spent = false;
    }

    /// Forgets the characters before the position.
    pub fn release(&mut self) {
        let count = std::mem::take(&mut self.position);
        self.text.bytes.drain(..count);
        self.text.wide.drain(..count.min(self.text.wide.len()));
        (self.left_limit, self.room, self.released) = (0, self.room - count, self.released + count);
    }

    /// The next `width` characters, for output.
    #[inline]
    pub fn field(&mut self, width: usize) -> Result<&mut [u8]> {
        let (start, end) = (self.position, self.position + width);
        if end > self.room {
            return end_of_record();
        }
        if end > self.text.len() {
            self.text.bytes.resize(end, b' ');
        }
        self.text.wide.iter_mut().take(end).skip(start).for_each(|code| *code = 0);
        self.position = end;
        Ok(&mut self.text.bytes[start..end])
    }

    #[inline]
    pub fn put(&mut self, bytes: &[u8]) -> Result {
        if !bytes.is_empty() {
            self.field(bytes.len())?.copy_from_slice(bytes);
        }
        Ok(())
    }

    pub fn put_blanks(&mut self, count: usize) -> Result {
        if count > 0 {
            self.field(count)?.fill(b' ');
        }
        Ok(())
    }

    /// Writes `text` at the right of a field, or asterisks if it does not fit. A width of 0 fits exactly.
    #[inline]
    pub fn put_right(&mut self, text: &[u8], width: usize) -> Result {
        let field = self.field(if width == 0 { text.len() } else { width })?;
        match field.len().checked_sub(text.len()) {
            Some(blanks) => {
                field[..blanks].fill(b' ');
                field[blanks..].copy_from_slice(text);
            }
            None => field.fill(b'*'),
        }
        Ok(())
    }

    pub fn put_string(&mut self, bytes: &[u8], kind: u8) -> Result {
        if kind != 4 || bytes.is_empty() {
            return self.put(bytes);
        }
        let start = self.position;
        self.field(bytes.len() / 4)?;
        item::wide_characters(bytes).enumerate().for_each(|(index, code)| self.text.set(start + index, code));
        Ok(())
    }

    /// The characters from the position on.
    #[inline]
    pub fn rest(&self) -> &[u8] {
        self.text.bytes.get(self.position..).unwrap_or_default()
    }
}
