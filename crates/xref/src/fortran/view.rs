//! One file among those that a compilation reads: the main one, or a fragment that it includes.

use std::ops::Range;
use std::path::{Path, PathBuf};

use oxfort_source::{FileId, SourceMap, Span};

pub struct View {
    map: SourceMap,
    file: FileId,
    /// Its offsets in the map.
    extent: Range<u32>,
}

impl View {
    /// Of a file that was read several times, the first reading counts.
    pub(super) fn new(map: SourceMap, path: &Path) -> Option<View> {
        let viewed = map.files().iter().find(|file| file.path == path)?;
        let extent = viewed.base..viewed.base + viewed.text.len() as u32;
        let (file, _) = map.resolve(Span::new(extent.start, extent.start + 1))?;
        Some(View { map, file, extent })
    }

    /// The path of the main file.
    pub(super) fn main(&self) -> &Path {
        &self.map.files()[0].path
    }

    pub(crate) fn included(&self) -> Vec<PathBuf> {
        let paths = self.map.files()[1..].iter().map(|file| file.path.clone());
        std::collections::BTreeSet::from_iter(paths).into_iter().collect()
    }

    /// Where a span is in this file's own text, unless a macro or another file made its start.
    #[inline]
    pub fn place(&self, span: Span) -> Option<Range<usize>> {
        let Range { start: base, end } = self.extent;
        match self.extent.contains(&span.start()) {
            true if span.start() < span.end() && span.end() <= end => {
                Some((span.start() - base) as usize..(span.end() - base) as usize)
            }
            true => Some(self.map.resolve(span)?.1),
            false => None,
        }
    }

    /// Where a span shows in this file: in its text, at the use of a macro, or at the line that includes it.
    pub fn nearest_place(&self, span: Span) -> Option<Range<usize>> {
        let outer = |(file, _): &(FileId, Range<usize>)| self.map.resolve(self.map.file(*file).included_at);
        let mut places = std::iter::successors(self.map.resolve(span), outer);
        places.find(|(file, _)| *file == self.file).map(|(_, range)| range)
    }

    pub fn is_fragment(&self) -> bool {
        !self.map.file(self.file).included_at.is_none()
    }

    /// Whether the line that includes this file lies between two places.
    pub fn is_included_in(&self, first: Span, last: Span) -> bool {
        (first.start()..last.end()).contains(&self.map.file(self.file).included_at.start())
    }

    /// The file and the place of a span that lies in another file.
    pub(super) fn elsewhere(&self, span: Span) -> Option<(PathBuf, Range<usize>)> {
        let (file, range) = self.map.resolve(span).filter(|(file, _)| *file != self.file)?;
        Some((self.map.file(file).path.clone(), range))
    }
}
