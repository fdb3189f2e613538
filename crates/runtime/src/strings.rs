//! Character values, which blanks extend to any length.

use std::cmp::Ordering;
use std::ffi::c_int;

use crate::foreign;

/// Below this length, a plain loop over a string is fastest.
pub const SHORT: usize = 8;

/// `text` without its trailing blanks. They are skipped a block at a time, since long buffers are mostly padding.
#[inline]
pub fn trim(mut text: &[u8]) -> &[u8] {
    while let Some((rest, last)) = text.split_last_chunk::<32>()
        && last.iter().fold(0, |differences, c| differences | (c ^ b' ')) == 0
    {
        text = rest;
    }
    while let Some((rest, last)) = text.split_last_chunk() {
        let differences = u128::from_le_bytes(*last) ^ u128::from_le_bytes([b' '; 16]);
        if differences != 0 {
            return &text[..text.len() - differences.leading_zeros() as usize / 8];
        }
        text = rest;
    }
    &text[..text.iter().rposition(|&c| c != b' ').map_or(0, |last| last + 1)]
}

/// Character assignment: `value` is cut or padded to the length of `variable`.
pub fn assign(variable: &mut [u8], value: &[u8]) {
    let (head, padding) = variable.split_at_mut(value.len().min(variable.len()));
    head.copy_from_slice(&value[..head.len()]);
    padding.fill(b' ');
}

fn compare<T: Ord + Copy + From<u8>>(left: &[T], right: &[T]) -> Ordering {
    let common = left.len().min(right.len());
    let blank = T::from(b' ');
    let against_blanks = |rest: &[T]| rest.iter().find(|&&c| c != blank).map_or(Ordering::Equal, |c| c.cmp(&blank));
    // Calling the C library takes longer than comparing a few characters.
    let (start, other) = (&left[..common], &right[..common]);
    if common < SHORT { start.iter().cmp(other) } else { start.cmp(other) }
        .then_with(|| against_blanks(&left[common..]))
        .then_with(|| against_blanks(&right[common..]).reverse())
}

/// Compares two strings of kind 1, giving -1, 0 or 1.
///
/// # Safety
/// Each address has as many characters as its length says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_compare_string(a: *const u8, a_length: usize, b: *const u8, b_length: usize) -> c_int {
    // SAFETY: the caller's promise.
    let (a, b) = unsafe { (foreign::slice(a, a_length), foreign::slice(b, b_length)) };
    match (a.first(), b.first()) {
        // Most comparisons are decided here, and the others mostly have long padding.
        (Some(first), Some(other)) if first != other => first.cmp(other) as c_int,
        _ if a.len() == b.len() => compare(a, b) as c_int,
        // A string that is compared with blanks mostly starts with something else.
        (Some(first), None) if *first != b' ' => first.cmp(&b' ') as c_int,
        _ => compare(trim(a), trim(b)) as c_int,
    }
}

/// Compares two strings of kind 4, giving -1, 0 or 1.
///
/// # Safety
/// Each address has as many characters as its length says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oxf_compare_string4(a: *const u32, a_length: usize, b: *const u32, b_length: usize) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { compare(foreign::slice(a, a_length), foreign::slice(b, b_length)) as c_int }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shorter_string_is_padded_with_blanks() {
        assert_eq!(compare(b"ab", b"ab  "), Ordering::Equal);
        assert_eq!(compare(b"ab", b"ab \t"), Ordering::Greater);
        assert_eq!(compare(b"abc", b"ab"), Ordering::Greater);
        assert_eq!(compare(b"", b"!"), Ordering::Less);
    }
}
