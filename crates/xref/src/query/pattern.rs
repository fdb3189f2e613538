//! What one term of a query asks of a word.

use std::ops::{Bound, RangeBounds};

use regex::Regex;

/// What a word must be like, in lower case.
#[derive(Clone)]
pub enum Pattern {
    Exact(String),
    /// Words in a row, with up to this many others between them.
    Phrase(Vec<String>, u32),
    /// As it was written, and anchored at both ends.
    Regex(String, Regex),
    Near(String, u8),
    Between(Bound<String>, Bound<String>),
}

impl Pattern {
    /// For a phrase, whether it is one of the words.
    pub fn matches(&self, word: &str) -> bool {
        match self {
            Pattern::Exact(wanted) => is_spelled(word, wanted),
            Pattern::Phrase(words, _) => words.iter().any(|wanted| is_spelled(word, wanted)),
            Pattern::Regex(_, regex) => regex.is_match(word),
            Pattern::Near(wanted, edits) => strsim::osa_distance(wanted, &word.to_lowercase()) <= usize::from(*edits),
            Pattern::Between(lower, upper) => {
                RangeBounds::<String>::contains(&(lower.as_ref(), upper.as_ref()), &word.to_lowercase())
            }
        }
    }
}

/// Whether a word is the one that is given in lower case.
pub fn is_spelled(word: &str, lower: &str) -> bool {
    if word.is_ascii() { word.eq_ignore_ascii_case(lower) } else { word.to_lowercase() == lower }
}

/// The places of a phrase's words, if `words` start with it. Up to `slop` others may stand among them.
pub fn phrase_at<W, P>(
    words: impl Iterator<Item = W>,
    phrase: &[P],
    slop: u32,
    is: impl Fn(&W, &P) -> bool,
) -> Option<Vec<usize>> {
    let mut words = words.take(phrase.len() + slop as usize).enumerate().peekable();
    words.peek().filter(|(_, first)| is(first, &phrase[0]))?;
    phrase.iter().map(|wanted| words.find(|(_, word)| is(word, wanted)).map(|(at, _)| at)).collect()
}
