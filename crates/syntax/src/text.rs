//! Text whose every byte knows where it came from.

use std::ops::Range;
use std::sync::Arc;

use oxfort_source::lanes::{Lanes, Mask};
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

    /// Appends those of the lanes that `picks` has a bit for.
    #[inline]
    pub fn extend_picked(&mut self, bytes: [u8; Lanes::COUNT], offsets: [u32; Lanes::COUNT], mut picks: Mask) {
        let (start, mut count) = (self.len(), 0);
        self.bytes.extend_from_slice(&bytes);
        self.offsets.extend_from_slice(&offsets);
        let (new_bytes, new_offsets) =
            (&mut self.bytes[start..][..Lanes::COUNT], &mut self.offsets[start..][..Lanes::COUNT]);
        while picks != 0 {
            let lane = picks.trailing_zeros() as usize % Lanes::COUNT;
            (new_bytes[count], new_offsets[count]) = (bytes[lane], offsets[lane]);
            (picks, count) = (picks & (picks - 1), count + 1);
        }
        self.truncate(start + count);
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

    /// Those of the lanes from `index` on.
    #[inline]
    pub fn offsets(&self, index: usize) -> [u32; Lanes::COUNT] {
        match self {
            Input::File { base, .. } => std::array::from_fn(|lane| (base + index as u32).wrapping_add(lane as u32)),
            Input::Expanded(_) => std::array::from_fn(|lane| self.offset(index + lane)),
        }
    }
}

pub(crate) const BLANKS: &[u8; 4] = b" \t\r\x0c";

#[inline]
pub(crate) fn is_blank(byte: u8) -> bool {
    BLANKS.contains(&byte)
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
