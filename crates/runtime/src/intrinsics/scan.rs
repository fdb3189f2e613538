//! Searches in strings. A position counts from one, and is zero where nothing is found.

use std::ffi::c_int;

use memchr::memmem;

use crate::foreign::slice;

fn position<T: Copy>(string: &[T], back: bool, is_wanted: impl Fn(T) -> bool) -> usize {
    let mut characters = string.iter();
    let found = if back { characters.rposition(|&c| is_wanted(c)) } else { characters.position(|&c| is_wanted(c)) };
    found.map_or(0, |index| index + 1)
}

/// Skips blanks a block at a time, since long buffers are mostly padding.
fn len_trim<T: Copy + PartialEq + From<u8>>(mut string: &[T]) -> usize {
    let blank = T::from(b' ');
    while let Some((rest, _)) = string.split_last_chunk().filter(|(_, last)| **last == [blank; 16]) {
        string = rest;
    }
    position(string, true, |c| c != blank)
}

fn index(string: &[u8], substring: &[u8], back: bool) -> usize {
    let found = match substring {
        [byte] if back => memchr::memrchr(*byte, string),
        [byte] => memchr::memchr(*byte, string),
        _ if back => memmem::rfind(string, substring),
        _ => memmem::find(string, substring),
    };
    found.map_or(0, |start| start + 1)
}

fn wide_index(string: &[u32], substring: &[u32], back: bool) -> usize {
    let mut found = (0..=string.len()).filter(|&start| string[start..].starts_with(substring));
    (if back { found.next_back() } else { found.next() }).map_or(0, |start| start + 1)
}

fn scan<T: Copy + PartialEq>(string: &[T], set: &[T], back: bool) -> usize {
    position(string, back, |c| set.contains(&c))
}

fn verify<T: Copy + PartialEq>(string: &[T], set: &[T], back: bool) -> usize {
    position(string, back, |c| !set.contains(&c))
}

macro_rules! searches {
    ($($symbol:ident = $search:ident($T:ty);)*) => {$(
        /// # Safety
        /// Each address has as many characters as its length says.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $symbol(a: *const $T, a_length: usize, b: *const $T, b_length: usize, back: c_int) -> usize {
            // SAFETY: the caller's promise.
            unsafe { $search(slice(a, a_length), slice(b, b_length), back != 0) }
        }
    )*};
}

searches! {
    oxf_index = index(u8);
    oxf_index4 = wide_index(u32);
    oxf_scan = scan(u8);
    oxf_scan4 = scan(u32);
    oxf_verify = verify(u8);
    oxf_verify4 = verify(u32);
}

/// # Safety
/// `string` addresses `length` characters.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_len_trim(string: *const u8, length: usize) -> usize {
    // SAFETY: the caller's promise.
    len_trim(unsafe { slice(string, length) })
}

/// # Safety
/// `string` addresses `length` characters.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_len_trim4(string: *const u32, length: usize) -> usize {
    // SAFETY: the caller's promise.
    len_trim(unsafe { slice(string, length) })
}

#[unsafe(no_mangle)]
extern "C" fn oxf_selected_char_kind(name: &super::Text) -> i64 {
    match name.name().as_encoded_bytes().to_ascii_lowercase().as_slice() {
        b"ascii" | b"default" => 1,
        b"iso_10646" => 4,
        _ => -1,
    }
}
