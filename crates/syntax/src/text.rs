//! Text whose every byte knows where it came from.

use std::ops::Range;
use std::sync::Arc;

use oxfort_source::{FileId, SourceMap, Span};

/// Bytes, each with its offset in the source map.
#[derive(Default)]
pub(crate) struct Text {
    pub bytes: Vec<u8>,
    pub offsets: Vec<u32>,
}

impl Text {
    /// Room that is never written costs nothing, but growing copies.
    pub fn with_capacity(capacity: usize) -> Text {
        Text { bytes: Vec::with_capacity(capacity), offsets: Vec::with_capacity(capacity) }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn push(&mut self, byte: u8, offset: u32) {
        self.bytes.push(byte);
        self.offsets.push(offset);
    }

    /// Appends bytes that lie in a row from `offset` on.
    pub fn extend(&mut self, bytes: &[u8], offset: u32) {
        self.bytes.extend_from_slice(bytes);
        self.offsets.extend(offset..offset + bytes.len() as u32);
    }

    pub fn truncate(&mut self, len: usize) {
        self.bytes.truncate(len);
        self.offsets.truncate(len);
    }

    /// The place of a range that is not empty.
    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.offsets[range.start], self.offsets[range.end - 1] + 1)
    }
}

/// What the prescanner reads.
pub(crate) enum Input {
    File { id: FileId, bytes: Arc<[u8]>, base: u32 },
    Expanded(Text),
}

impl Input {
    pub fn file(map: &SourceMap, id: FileId) -> Input {
        let file = map.file(id);
        Input::File { id, bytes: file.text.clone(), base: file.base }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Input::File { bytes, .. } => bytes,
            Input::Expanded(text) => &text.bytes,
        }
    }

    #[inline]
    pub fn offset(&self, index: usize) -> u32 {
        match self {
            Input::File { base, .. } => base + index as u32,
            Input::Expanded(text) => text.offsets[index.min(text.len() - 1)],
        }
    }
}

#[inline]
pub(crate) const fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\x0c')
}

#[inline]
pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

/// How many bytes at the start of `bytes` pass `test`.
#[inline]
pub(crate) fn count_while(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !test(byte)).unwrap_or(bytes.len())
}

/// Reads `12 "name"`, the operands of a line marker. The name may be left out.
pub(crate) fn line_marker(operands: &[u8]) -> Option<(u32, Option<String>)> {
    let operands = String::from_utf8_lossy(operands.trim_ascii());
    let (digits, rest) = operands.split_at(count_while(operands.as_bytes(), |byte| byte.is_ascii_digit()));
    let name = rest.trim_start().strip_prefix('"').and_then(|rest| rest.rsplit_once('"'));
    Some((digits.parse().ok()?, name.map(|(name, _)| name.replace("\\\\", "\\").replace("\\\"", "\""))))
}
