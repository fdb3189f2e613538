//! A text as its distinct words and their order.
//!
//! The search library is given only the distinct words, which it takes in a quarter of the time that it needs for all
//! with their positions. The order is stored beside them, to check phrases.

use std::ops::Range;

use oxfort_source::lanes::Lanes;
use rustc_hash::FxHashMap;
use smol_str::StrExt;
use tantivy::schema::document::{DeserializeError, DocumentDeserialize, DocumentDeserializer};

use crate::digest;
use crate::query::phrase_at;
use crate::words::{append, words};

/// A word is listed again when it has come this often, so that a file that is full of it ranks higher.
const LISTED_AGAIN_AT: [u32; 2] = [4, 16];
const EACH_BYTE: u128 = u128::MAX / 0xff;

pub struct Wording {
    /// In lower case, each before a blank.
    pub list: String,
    /// For each word of the text, the [code](push_code) of its first place in the list.
    pub order: String,
}

/// A code is two digits or more, in base 64 and in ASCII, which is quick to check. The last digit has this bit too.
const LAST_DIGIT: u8 = 0x40;

#[inline]
fn push_code(order: &mut Vec<u8>, number: u32) {
    fn digit(number: u32, position: u32) -> u8 {
        (number >> (6 * position)) as u8 % LAST_DIGIT
    }
    #[cold]
    fn push_high_digits(order: &mut Vec<u8>, number: u32) {
        order.extend((2..=number.ilog2() / 6).rev().map(|position| digit(number, position)));
    }
    if number >> 12 != 0 {
        push_high_digits(order, number);
    }
    order.extend([digit(number, 1), digit(number, 0) | LAST_DIGIT]);
}

fn ends_code(byte: &u8) -> bool {
    byte & LAST_DIGIT != 0
}

/// What stands for a word in any letter case: its own bytes if they are few and ASCII, and else a digest.
#[inline]
fn identity(text: &str, word: Range<usize>) -> u128 {
    /// For each length, the bits of that many bytes.
    const MASKS: [u128; Lanes::COUNT + 1] = {
        let (mut masks, mut length) = ([0; _], 1);
        while length < masks.len() {
            masks[length] = masks[length - 1] << 8 | 0xff;
            length += 1;
        }
        masks
    };
    let bytes = u128::from_le_bytes(Lanes::of(&text.as_bytes()[word.start..]).bytes());
    let folded = MASKS.get(word.len()).map(|mask| (bytes | (0x20 * EACH_BYTE)) & mask);
    folded.filter(|folded| folded & (0x80 * EACH_BYTE) == 0).unwrap_or_else(|| long_identity(&text[word]))
}

#[cold]
fn long_identity(word: &str) -> u128 {
    u128::from(digest(word.to_lowercase_smolstr())) << 8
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
                if LISTED_AGAIN_AT.contains(count) {
                    append(&mut frequent, &text[word]);
                }
            } else {
                let number = known.len() as u32;
                known.insert(identity, (number, 1));
                push_code(&mut order, number);
                append(&mut list, &text[word]);
            }
        }
        Wording { list: (list + &frequent).to_lowercase(), order: String::from_utf8(order).unwrap_or_default() }
    }

    /// With up to `slop` other words among its own.
    pub fn has_phrase(&self, phrase: &[String], slop: u32) -> bool {
        let (list, blanks) =
            (self.list.as_bytes(), |end| memchr::memchr_iter(b' ', &self.list.as_bytes()[..end]).count());
        let find = |word: &String| {
            let is_whole = |&at: &usize| (at == 0 || list[at - 1] == b' ') && list[at + word.len()] == b' ';
            let mut code = Vec::new();
            push_code(&mut code, blanks(memchr::memmem::find_iter(list, word).find(is_whole)?) as u32);
            Some(code)
        };
        let Some(codes) = phrase.iter().map(find).collect::<Option<Vec<_>>>() else { return false };
        let order = self.order.as_bytes();
        let starts_phrase = |at: usize| {
            order[..at].last().is_none_or(ends_code)
                && phrase_at(order[at..].split_inclusive(ends_code), &codes, slop, |code, wanted| code == wanted)
                    .is_some()
        };
        memchr::memmem::find_iter(order, &codes[0]).any(starts_phrase)
    }
}

/// It is the first two values that are stored for a file.
impl DocumentDeserialize for Wording {
    fn deserialize<'de, D: DocumentDeserializer<'de>>(mut stored: D) -> Result<Wording, DeserializeError> {
        let mut next = || stored.next_field().map(|found| found.map(|(_, text)| text).unwrap_or_default());
        Ok(Wording { list: next()?, order: next()? })
    }
}
