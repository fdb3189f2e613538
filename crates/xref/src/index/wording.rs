//! A text as its distinct words and their order.
//!
//! The search library is given only the distinct words, which it takes in a quarter of the time that it needs for all
//! with their positions. The order is stored beside them, to check phrases.

use rustc_hash::FxHashMap;
use tantivy::schema::document::{DeserializeError, DocumentDeserialize, DocumentDeserializer};

use crate::query::phrase_matches;
use crate::words::{append, words};

/// A word is listed again when it has come this often, so that a file that is full of it ranks higher.
const LISTED_AGAIN_AT: [u32; 2] = [4, 16];
const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

pub struct Wording {
    /// In lower case, each before a blank.
    pub list: String,
    /// For each word of the text, the [`code`] of its first place in the list.
    pub order: String,
}

/// A number as a character, which UTF-8 makes short. The surrogates are no characters, and are stepped over.
fn code(number: usize) -> char {
    let number = if number < 0xd800 { number } else { 0xe000 + (number - 0xd800) % 0x10_2000 };
    char::from_u32(number as u32).unwrap_or_default()
}

/// Of a word in any letter case. With 64 bits, no two words of a file will have the same.
fn hash(word: &str) -> u64 {
    let of =
        |word: &str| word.bytes().fold(FNV_START, |hash, byte| (hash ^ u64::from(byte | 0x20)).wrapping_mul(FNV_PRIME));
    if word.is_ascii() { of(word) } else { crate::digest(word.to_lowercase()) }
}

impl Wording {
    pub fn of(text: &str) -> Wording {
        let (mut list, mut order) = (String::with_capacity(text.len() / 4), String::with_capacity(text.len() / 4));
        let (mut seen, mut listed) = (FxHashMap::with_capacity_and_hasher(512, Default::default()), 0);
        for word in words(text).map(|range| &text[range]) {
            let (first, count) = seen.entry(hash(word)).or_insert_with(|| (code(listed), 0));
            *count += 1;
            order.push(*first);
            if *count == 1 || LISTED_AGAIN_AT.contains(count) {
                append(&mut list, word);
                listed += 1;
            }
        }
        Wording { list, order }
    }

    /// With up to `slop` other words among its own.
    pub fn has_phrase(&self, phrase: &[String], slop: u32) -> bool {
        let (list, blanks) =
            (self.list.as_bytes(), |end| memchr::memchr_iter(b' ', &self.list.as_bytes()[..end]).count());
        let find = |word: &String| {
            let is_whole = |&at: &usize| (at == 0 || list[at - 1] == b' ') && list[at + word.len()] == b' ';
            memchr::memmem::find_iter(list, word).find(is_whole).map(|at| code(blanks(at)))
        };
        let Some(codes) = phrase.iter().map(find).collect::<Option<Vec<_>>>() else { return false };
        match slop {
            0 => self.order.contains(&String::from_iter(codes)),
            _ => phrase_matches(&Vec::from_iter(self.order.chars()), (&codes, slop), char::eq).next().is_some(),
        }
    }
}

/// It is the first two values that are stored for a file.
impl DocumentDeserialize for Wording {
    fn deserialize<'de, D: DocumentDeserializer<'de>>(mut stored: D) -> Result<Wording, DeserializeError> {
        let mut next = || stored.next_field().map(|found| found.map(|(_, text)| text).unwrap_or_default());
        Ok(Wording { list: next()?, order: next()? })
    }
}
