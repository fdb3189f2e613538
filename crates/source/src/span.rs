//! Places in the source.

use serde::{Deserialize, Serialize};

/// A stretch of source text, as offsets in a [`SourceMap`](crate::SourceMap). The default is no place at all.
///
/// The two ends are resolved apart, so a span may run over continuation lines, or begin or end inside a macro.
/// It means nothing outside its map, so it is serialised as no place.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    #[serde(skip)]
    start: u32,
    #[serde(skip)]
    end: u32,
}

impl Span {
    /// No place.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    pub const fn start(self) -> u32 {
        self.start
    }

    /// The offset just past the last byte.
    pub const fn end(self) -> u32 {
        self.end
    }

    pub const fn is_none(self) -> bool {
        self.start == 0
    }

    /// From the start of this span to the end of `last`.
    pub const fn to(self, last: Span) -> Span {
        if self.is_none() {
            last
        } else if last.is_none() {
            self
        } else {
            Span { start: self.start, end: last.end }
        }
    }

    /// This span, or `fallback` if this is no place.
    pub const fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }
}

impl std::fmt::Debug for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}..{}", self.start, self.end)
    }
}
