//! A file's text, with what is known of it.

use std::ops::Range;
use std::path::Path;

use crate::facts::{Facts, Occurrence};

#[derive(Clone)]
pub struct Document {
    pub path: String,
    pub text: String,
    pub facts: Facts,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn new(path: String, text: String, facts: Facts) -> Document {
        let line_starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));
        Document { path, line_starts: line_starts.collect(), text, facts }
    }

    /// The number of the line that holds a place, from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The line of this number, without its ending. Past the last, it is empty.
    pub fn line(&self, number: usize) -> Range<usize> {
        let [start, next] = [number - 1, number].map(|at| self.line_starts.get(at).copied().unwrap_or(self.text.len()));
        start..start + self.text[start..next].trim_end_matches(['\r', '\n']).len()
    }

    pub fn spelling(&self, occurrence: &Occurrence) -> &str {
        &self.text[occurrence.range()]
    }

    pub fn definition(&self, key: &str) -> Option<&Occurrence> {
        self.facts.of(key).find(|occurrence| occurrence.is_definition())
    }
}

/// The text of a file, or none if it is not text.
pub(crate) fn read_text(path: &Path) -> Option<String> {
    decode(std::fs::read(path).ok()?)
}

pub(crate) fn decode(mut bytes: Vec<u8>) -> Option<String> {
    const MARK: &[u8] = "\u{feff}".as_bytes();
    bytes.drain(..if bytes.starts_with(MARK) { MARK.len() } else { 0 });
    let is_text = memchr::memchr(0, &bytes).is_none();
    is_text.then(|| String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned()))
}
