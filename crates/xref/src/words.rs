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

#[inline]
pub(crate) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let mut start = end + bytes[end..].iter().position(|&it| IS_ASCII_WORD[usize::from(it)] | !it.is_ascii())?;
        if !bytes[start].is_ascii() {
            start += text[start..].find(is_word)?;
        }
        end = word_end(text, start);
        Some(start..end)
    })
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
