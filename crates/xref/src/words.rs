//! Words: the runs of letters, digits and underscores, which are what a full-text search finds.

use std::ops::Range;

use oxfort_source::lanes::{Lanes, packed, run_length};

#[inline]
pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// How many bytes are looked at together.
const BLOCK: usize = u64::BITS as usize;

/// A bit for each byte of the block at `start`, which is set if that is in a word.
fn in_words(text: &str, start: usize) -> u64 {
    let block = &text.as_bytes()[start..text.len().min(start + BLOCK)];
    if let Some(whole) = block.first_chunk::<BLOCK>().filter(|whole| whole.is_ascii()) {
        let parts = whole.as_chunks::<{ Lanes::COUNT }>().0.iter();
        return parts.rfold(0, |bits, part| bits << Lanes::COUNT | u64::from(Lanes::of(part).word()));
    }
    let is_in_word = |at: usize| text[text.floor_char_boundary(at)..].starts_with(is_word);
    (start..start + block.len()).rfold(0, |bits, at| bits << 1 | u64::from(is_in_word(at)))
}

/// It goes by bits, since a loop over each word's bytes costs a mispredicted branch at both of its ends.
#[inline]
pub(crate) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut next_block, mut bits, mut edges) = (0, 0, 0_u64);
    let mut edge = move || {
        while edges == 0 {
            if next_block > text.len() {
                return None;
            }
            let carried = bits >> (BLOCK - 1);
            bits = in_words(text, next_block);
            (edges, next_block) = (bits ^ (bits << 1 | carried), next_block + BLOCK);
        }
        let at = next_block - BLOCK + edges.trailing_zeros() as usize;
        edges &= edges - 1;
        Some(at)
    };
    std::iter::from_fn(move || Some(edge()?..edge()?))
}

/// Where the word ends that goes on at `start`.
#[inline]
pub(crate) fn word_end(text: &str, start: usize) -> usize {
    #[cold]
    fn foreign_end(text: &str, start: usize) -> usize {
        text[start..].find(|character| !is_word(character)).map_or(text.len(), |length| start + length)
    }
    let end = start + run_length(&text.as_bytes()[start..], Lanes::word);
    match text.as_bytes().get(end) {
        Some(0x80..) => foreign_end(text, end),
        _ => end,
    }
}

/// The bytes of a word as one number that is the same in any letter case, if they are few and ASCII.
#[inline]
pub(crate) fn folded(text: &str, word: Range<usize>) -> Option<u128> {
    let ascii = packed(&text.as_bytes()[word.start..], word.len()).filter(|bytes| bytes & (0x80 * EACH_BYTE) == 0)?;
    Some(ascii | packed(&[0x20; Lanes::COUNT], word.len())?)
}

const EACH_BYTE: u128 = u128::MAX / 0xff;

/// Adds a word to a list in which a blank follows each.
#[inline]
pub(crate) fn append(list: &mut String, word: &str) {
    list.push_str(word);
    list.push(' ');
}
