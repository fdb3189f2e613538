//! Searches in strings. A position counts from one, and is zero where nothing is found.

use std::ffi::c_int;

use memchr::arch::x86_64::sse2::memchr::One;
use memchr::memmem;

use crate::foreign::slice;
use crate::strings::{SHORT, trim};

fn position<T: Copy>(string: &[T], back: bool, is_wanted: impl Fn(T) -> bool) -> usize {
    let mut characters = string.iter();
    let found = if back { characters.rposition(|&c| is_wanted(c)) } else { characters.position(|&c| is_wanted(c)) };
    found.map_or(0, |index| index + 1)
}

/// A search in so few characters that choosing among the processor's instructions would take longer.
fn near(string: &[u8], byte: u8, back: bool) -> usize {
    let searcher = One::new(byte).expect("every x86-64 processor has SSE2");
    if back { searcher.rfind(string) } else { searcher.find(string) }.map_or(0, |start| start + 1)
}

fn index(string: &[u8], substring: &[u8], back: bool) -> usize {
    let found = match substring {
        [byte] if string.len() <= 64 => return near(string, *byte, back),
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

fn scan(string: &[u32], set: &[u32], back: bool) -> usize {
    position(string, back, |c| set.contains(&c))
}

fn verify(string: &[u32], set: &[u32], back: bool) -> usize {
    position(string, back, |c| !set.contains(&c))
}

/// Finds a character that is in the set, or else one that is not, by a table of the set.
fn by_table<const IN_SET: bool>(string: &[u8], set: &[u8], back: bool) -> usize {
    if !IN_SET && set == b" " {
        let is_near = string.iter().take(SHORT).any(|&c| c != b' ');
        let kept = if is_near && !back { string } else { trim(string) };
        return if back { kept.len() } else { position(kept, false, |c| c != b' ') };
    }
    let mut table = [false; 256];
    set.iter().for_each(|&c| table[usize::from(c)] = true);
    position(string, back, |c| table[usize::from(c)] == IN_SET)
}

macro_rules! searches {
    ($($symbol:ident = $search:path, $T:ty;)*) => {$(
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
    oxf_index = index, u8;
    oxf_index4 = wide_index, u32;
    oxf_scan = by_table::<true>, u8;
    oxf_scan4 = scan, u32;
    oxf_verify = by_table::<false>, u8;
    oxf_verify4 = verify, u32;
}

/// # Safety
/// `string` addresses `length` characters.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_len_trim(string: *const u8, length: usize) -> usize {
    // SAFETY: the caller's promise.
    trim(unsafe { slice(string, length) }).len()
}

/// # Safety
/// `string` addresses `length` characters.
#[unsafe(no_mangle)]
unsafe extern "C" fn oxf_len_trim4(string: *const u32, length: usize) -> usize {
    // SAFETY: the caller's promise.
    position(unsafe { slice(string, length) }, true, |c| c != u32::from(b' '))
}

#[unsafe(no_mangle)]
extern "C" fn oxf_selected_char_kind(name: &super::Text) -> i64 {
    match name.name().as_encoded_bytes().to_ascii_lowercase().as_slice() {
        b"ascii" | b"default" => 1,
        b"iso_10646" => 4,
        _ => -1,
    }
}
