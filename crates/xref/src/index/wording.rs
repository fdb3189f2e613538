//! A text as its distinct words and their order.
//!
//! The search library is given only the distinct words, which it takes in a quarter of the time that it needs for all
//! with their positions. The order is stored beside them, to check phrases.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::StrExt;

use crate::digest;
use crate::query::phrase_at;
use crate::words::{append, folded, words};

/// A word is listed again when it has come this often, so that a file that is full of it ranks higher.
const LISTED_AGAIN_AT: u32 = 8;

pub struct Wording {
    /// In lower case, each before a blank.
    pub list: String,
    /// For each word of the text, the [code](push_code) of its first place in the list.
    order: Vec<u8>,
}

/// A code is two digits or more, in base 128. The last digit has this bit too.
const LAST_DIGIT: u8 = 0x80;
const DIGIT_BITS: u32 = LAST_DIGIT.ilog2();
/// What stands between the list and the order where they are stored.
const DIVIDER: u8 = b'\n';

#[inline]
fn push_code(order: &mut Vec<u8>, number: u32) {
    fn digit(number: u32, position: u32) -> u8 {
        (number >> (DIGIT_BITS * position)) as u8 % LAST_DIGIT
    }
    #[cold]
    fn push_high_digits(order: &mut Vec<u8>, number: u32) {
        order.extend((2..=number.ilog2() / DIGIT_BITS).rev().map(|position| digit(number, position)));
    }
    if number >> (2 * DIGIT_BITS) != 0 {
        push_high_digits(order, number);
    }
    order.extend([digit(number, 1), digit(number, 0) | LAST_DIGIT]);
}

fn ends_code(byte: &u8) -> bool {
    byte & LAST_DIGIT != 0
}

/// An odd number whose bits have no pattern: 2⁶⁴ over the golden ratio.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

/// What stands for a word in any letter case: its own bytes if they are ASCII and fit, and else a digest.
#[inline]
fn identity(text: &str, word: Range<usize>) -> u64 {
    let fold = |bytes: u128| {
        let product = (bytes >> u64::BITS) * u128::from(SCATTER);
        bytes as u64 ^ product as u64 ^ (product >> u64::BITS) as u64
    };
    folded(text, word.clone()).map_or_else(|| long_identity(&text[word]), fold)
}

#[cold]
fn long_identity(word: &str) -> u64 {
    digest(word.to_lowercase_smolstr())
}

impl Wording {
    #[inline(never)]
    pub fn of(text: &str) -> Wording {
        let (mut list, mut order) = (String::with_capacity(text.len() / 4), Vec::with_capacity(text.len() / 2));
        let mut known = FxHashMap::<_, (u32, u32)>::with_capacity_and_hasher(512, Default::default());
        let mut frequent = String::new();
        for word in words(text) {
            let identity = identity(text, word.clone());
            if let Some((number, count)) = known.get_mut(&identity) {
                push_code(&mut order, *number);
                *count += 1;
                if *count == LISTED_AGAIN_AT {
                    append(&mut frequent, &text[word]);
                }
            } else {
                let number = known.len() as u32;
                known.insert(identity, (number, 1));
                push_code(&mut order, number);
                append(&mut list, &text[word]);
            }
        }
        Wording { list: (list + &frequent).to_lowercase(), order }
    }

    /// As it is stored.
    pub fn parts(&self) -> [&[u8]; 3] {
        [self.list.as_bytes(), &[DIVIDER], &self.order]
    }
}

/// Whether a stored wording has a phrase, with up to `slop` other words among its own.
pub fn has_phrase(stored: &[u8], phrase: &[String], slop: u32) -> bool {
    let Some(divider) = memchr::memchr(DIVIDER, stored) else { return false };
    let (list, order) = (&stored[..divider], &stored[divider + 1..]);
    let find = |word: &String| {
        let is_whole = |&at: &usize| (at == 0 || list[at - 1] == b' ') && list.get(at + word.len()) == Some(&b' ');
        let before = &list[..memchr::memmem::find_iter(list, word).find(is_whole)?];
        let mut code = Vec::new();
        push_code(&mut code, memchr::memchr_iter(b' ', before).count() as u32);
        Some(code)
    };
    let Some(codes) = phrase.iter().map(find).collect::<Option<Vec<_>>>() else { return false };
    let starts_phrase = |at: usize| {
        order[..at].last().is_none_or(ends_code)
            && phrase_at(order[at..].split_inclusive(ends_code), &codes, slop, |code, wanted| code == wanted).is_some()
    };
    memchr::memmem::find_iter(order, &codes[0]).any(starts_phrase)
}
