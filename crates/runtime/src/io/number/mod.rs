//! Numbers as text, and text as numbers. Nothing here knows about units or records.

mod decimal;
pub mod integer;
pub mod real_input;
pub mod real_output;

use smallvec::SmallVec;

/// The characters of one number.
pub type Digits = SmallVec<u8, 64>;

fn pad(text: &mut Digits, character: u8, count: usize) {
    if count > 0 {
        text.resize(text.len() + count, character);
    }
}

fn append_decimal(text: &mut Digits, value: u128) {
    let mut buffer = itoa::Buffer::new();
    let digits = match u64::try_from(value) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(value),
    };
    text.extend(digits.as_bytes());
}

/// Takes a leading sign off `text`, and says whether it was a minus.
fn take_sign(text: &mut &[u8]) -> bool {
    let negative = text.first() == Some(&b'-');
    if let [b'+' | b'-', rest @ ..] = text {
        *text = rest;
    }
    negative
}

/// The logical value that `text` starts with.
pub fn logical(text: &[u8]) -> Option<bool> {
    match text.strip_prefix(b".").unwrap_or(text).first()? {
        b'T' | b't' => Some(true),
        b'F' | b'f' => Some(false),
        _ => None,
    }
}
