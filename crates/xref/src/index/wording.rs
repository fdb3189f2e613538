//! A text as its distinct words and their order.
//!
//! The search library is given only the distinct words, which it takes in a quarter of the time that it needs for all
//! with their positions. The order is stored beside them, to check phrases.

use std::ops::Range;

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
    /// For each word of the text, the [`code`] of its first place in the list.
    pub order: String,
}

/// A number as a character, which UTF-8 makes short. The surrogates are no characters, and are stepped over.
fn code(number: usize) -> char {
    let number = if number < 0xd800 { number } else { 0xe000 + (number - 0xd800) % 0x10_2000 };
    char::from_u32(number as u32).unwrap_or_default()
}

/// What stands for a word in any letter case: its own bytes if they are few and ASCII, and else a digest.
#[inline]
fn identity(text: &str, word: Range<usize>) -> u128 {
    let (rest, spare) = (&text.as_bytes()[word.start..], size_of::<u128>().checked_sub(word.len()));
    let few = || rest.iter().rfold(0, |bytes, &byte| bytes << 8 | u128::from(byte));
    let bytes = rest.first_chunk().map_or_else(few, |chunk| u128::from_le_bytes(*chunk));
    let folded = spare.map(|spare| (bytes | (0x20 * EACH_BYTE)) & (u128::MAX >> (8 * spare)));
    let short = folded.filter(|folded| folded & (0x80 * EACH_BYTE) == 0);
    short.unwrap_or_else(|| u128::from(digest(text[word].to_lowercase_smolstr())) << 8)
}

impl Wording {
    pub fn of(text: &str) -> Wording {
        let (mut list, mut order) = (String::with_capacity(text.len() / 4), String::with_capacity(text.len() / 4));
        let (mut numbers, mut listed) = (FxHashMap::with_capacity_and_hasher(512, Default::default()), Vec::new());
        for word in words(text) {
            let number = *numbers.entry(identity(text, word.clone())).or_insert_with(|| {
                let start = list.len();
                append(&mut list, &text[word]);
                listed.push((start..list.len(), 0));
                listed.len() - 1
            });
            listed[number].1 += 1;
            order.push(code(number));
        }
        for least in LISTED_AGAIN_AT {
            listed.retain(|&(_, count)| count >= least);
            listed.iter().for_each(|(entry, _)| list.extend_from_within(entry.clone()));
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
        let starts_phrase = |(at, _)| phrase_at(self.order[at..].chars(), &codes, slop, char::eq).is_some();
        self.order.match_indices(codes[0]).any(starts_phrase)
    }
}

/// It is the first two values that are stored for a file.
impl DocumentDeserialize for Wording {
    fn deserialize<'de, D: DocumentDeserializer<'de>>(mut stored: D) -> Result<Wording, DeserializeError> {
        let mut next = || stored.next_field().map(|found| found.map(|(_, text)| text).unwrap_or_default());
        Ok(Wording { list: next()?, order: next()? })
    }
}
