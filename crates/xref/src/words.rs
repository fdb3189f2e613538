//! Words: the runs of letters, digits and underscores, which are what a full-text search finds.

use std::ops::Range;

#[inline]
pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Most text is ASCII, which need not be decoded.
const IS_ASCII_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// How many bytes are looked at together.
const BLOCK: usize = u64::BITS as usize;

/// A bit for each byte of the block at `start`, which is set if that is in a word.
fn in_words(text: &str, start: usize) -> u64 {
    let block = &text.as_bytes()[start..text.len().min(start + BLOCK)];
    if let Some(whole) = block.first_chunk::<BLOCK>().filter(|whole| whole.is_ascii()) {
        // The comparisons are vectorised, and the product gathers the low bits of eight bytes in its top one.
        let flags = whole
            .map(|byte| u8::from(((byte | 0x20).wrapping_sub(b'a') < 26) | byte.is_ascii_digit() | (byte == b'_')));
        let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        return flags.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gathered(eight));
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
    let bytes = text.as_bytes();
    match bytes[start..].iter().position(|&byte| !IS_ASCII_WORD[usize::from(byte)]) {
        Some(length) if bytes[start + length].is_ascii() => start + length,
        _ => text[start..].find(|character| !is_word(character)).map_or(text.len(), |length| start + length),
    }
}

/// Adds a word, in lower case, to a list in which a blank follows each.
#[inline]
pub(crate) fn append(list: &mut String, word: &str) {
    if word.is_ascii() {
        word.bytes().for_each(|byte| list.push((byte.to_ascii_lowercase() & 0x7f).into()));
    } else {
        list.push_str(&word.to_lowercase());
    }
    list.push(' ');
}
