//! The files and macro expansions of one compilation, in one space of offsets.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::{Disk, FileProvider, Name, Span};

/// One reading of a file. A file that is included twice has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

pub struct SourceFile {
    pub path: PathBuf,
    /// The path as messages show it.
    pub name: String,
    /// The bytes as they were saved, but for what only an editor or a system put there.
    pub text: Arc<[u8]>,
    /// The offset of the first byte.
    pub base: u32,
    /// The INCLUDE line or `#include` that brought the file in.
    pub included_at: Span,
    line_starts: OnceLock<Vec<u32>>,
    markers: Vec<LineMarker>,
}

/// A `#line` directive: the line that begins at `offset` claims to be `line` of `name`.
struct LineMarker {
    offset: usize,
    name: String,
    line: u32,
}

struct Expansion {
    name: Name,
    /// The use of the macro, which lies in a file.
    call: Span,
    definition: Span,
}

enum Origin {
    File(FileId),
    Macro(Expansion),
}

/// A place as people and editors count it: lines and columns (in bytes) begin at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// Owns the text of all files, and says where a [`Span`] lies.
pub struct SourceMap {
    provider: Box<dyn FileProvider>,
    files: Vec<SourceFile>,
    /// Each origin with its first offset, in ascending order.
    origins: Vec<(u32, Origin)>,
    next_offset: u32,
}

fn without_editors_marks(saved: Arc<[u8]>) -> io::Result<Arc<[u8]>> {
    if saved.starts_with(b"\xff\xfe") || saved.starts_with(b"\xfe\xff") {
        return Err(io::Error::other("it is saved as UTF-16; save it as UTF-8"));
    }
    let text = saved.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&saved);
    // DOS ended files with control-Z, and the classic Mac OS ended lines with CR alone.
    let text = text.trim_ascii_end().strip_suffix(b"\x1a").unwrap_or(text);
    if !text.trim_ascii_end().contains(&b'\n') {
        return Ok(text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect());
    }
    Ok(if text.len() < saved.len() { text.into() } else { saved })
}

impl Default for SourceMap {
    fn default() -> SourceMap {
        SourceMap::with_provider(Disk)
    }
}

impl SourceMap {
    /// A map that reads from the disk.
    pub fn new() -> SourceMap {
        SourceMap::default()
    }

    pub fn with_provider(provider: impl FileProvider + 'static) -> SourceMap {
        SourceMap { provider: Box::new(provider), files: Vec::new(), origins: Vec::new(), next_offset: 1 }
    }

    /// Reads a file through the provider. `included_at` is no place for the main file.
    pub fn load(&mut self, path: &Path, included_at: Span) -> io::Result<FileId> {
        let text = self.provider.read(path)?;
        self.add(path, text, included_at)
    }

    /// Adds text that did not come from the provider, such as standard input.
    pub fn add(&mut self, path: &Path, text: Arc<[u8]>, included_at: Span) -> io::Result<FileId> {
        let text = without_editors_marks(text)?;
        let id = FileId(self.files.len() as u32);
        let base = self
            .reserve(text.len(), Origin::File(id))
            .ok_or_else(|| io::Error::other("one compilation can hold at most 4 GiB of source text"))?;
        self.files.push(SourceFile {
            path: path.to_owned(),
            name: path.display().to_string(),
            text,
            base,
            included_at,
            line_starts: OnceLock::new(),
            markers: Vec::new(),
        });
        crate::activity::reading(self.file(id));
        Ok(id)
    }

    /// Gives an offset that stands for all the text that the macro `name` made when it was used at `call`.
    pub fn add_expansion(&mut self, name: Name, call: Span, definition: Span) -> u32 {
        self.reserve(1, Origin::Macro(Expansion { name, call, definition })).unwrap_or(call.start())
    }

    /// Records a `#line` directive for the line that begins `offset` bytes into the file.
    pub fn add_line_marker(&mut self, file: FileId, offset: usize, name: Option<String>, line: u32) {
        let file = &mut self.files[file.0 as usize];
        let name = name.unwrap_or_else(|| file.markers.last().map_or(&file.name, |marker| &marker.name).clone());
        file.markers.push(LineMarker { offset, name, line });
    }

    /// One offset more than `len` is taken, so that the end of a file is a place too.
    fn reserve(&mut self, len: usize, origin: Origin) -> Option<u32> {
        let base = self.next_offset;
        self.next_offset = base.checked_add(u32::try_from(len).ok()?)?.checked_add(1)?;
        self.origins.push((base, origin));
        Some(base)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// All files, in the order in which they were read.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The size of the text that came after the main file.
    pub fn included_bytes(&self) -> usize {
        self.files.get(1).map_or(0, |second| (self.next_offset - second.base) as usize)
    }

    fn origin(&self, offset: u32) -> Option<&Origin> {
        let after = self.origins.partition_point(|(base, _)| *base <= offset);
        (offset < self.next_offset).then_some(&self.origins[after.checked_sub(1)?].1)
    }

    /// The file and the bytes of it that a span covers. Text that a macro made counts as the macro's use.
    pub fn resolve(&self, span: Span) -> Option<(FileId, Range<usize>)> {
        let (id, start) = self.resolve_byte(span.start())?;
        let end = match self.resolve_byte(span.end().saturating_sub(1)) {
            Some((other, last)) if other == id && last.end > start.start => last.end,
            _ => start.end,
        };
        Some((id, start.start..end.min(self.file(id).text.len())))
    }

    fn resolve_byte(&self, offset: u32) -> Option<(FileId, Range<usize>)> {
        match self.origin(offset)? {
            Origin::File(id) => {
                let at = (offset - self.file(*id).base) as usize;
                Some((*id, at..at + 1))
            }
            Origin::Macro(expansion) => self.resolve(expansion.call),
        }
    }

    /// The name and definition of the macro that made the start of `span`, if one did.
    pub fn macro_at(&self, span: Span) -> Option<(&str, Span)> {
        match self.origin(span.start())? {
            Origin::Macro(expansion) => Some((&expansion.name, expansion.definition)),
            Origin::File(_) => None,
        }
    }

    /// Where a span begins, with `#line` directives honoured.
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let (id, range) = self.resolve(span)?;
        Some(self.file(id).locate(range.start))
    }

    /// The file name, line and column where a span begins; `("<unknown>", 0, 0)` for no place.
    pub fn location(&self, span: Span) -> (&str, u32, u32) {
        self.locate(span).map_or(("<unknown>", 0, 0), |at| (at.file, at.line, at.column))
    }

    /// The source text of a span, as it was written.
    pub fn text(&self, span: Span) -> &[u8] {
        self.resolve(span).map_or(&[], |(id, range)| &self.file(id).text[range])
    }
}

impl SourceFile {
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', &self.text).map(|at| at as u32 + 1)).collect()
        })
    }

    /// The line, counted from 0, that holds a byte.
    pub fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    /// The bytes of a line, with its line ending.
    pub fn line_range(&self, index: usize) -> Range<usize> {
        let starts = self.line_starts();
        starts[index] as usize..starts.get(index + 1).map_or(self.text.len(), |&end| end as usize)
    }

    pub fn locate(&self, offset: usize) -> Location<'_> {
        let index = self.line_index(offset);
        let column = (offset - self.line_range(index).start + 1) as u32;
        match self.markers[..self.markers.partition_point(|marker| marker.offset <= offset)].last() {
            Some(marker) => {
                let line = marker.line.saturating_add((index - self.line_index(marker.offset)) as u32);
                Location { file: &marker.name, line, column }
            }
            None => Location { file: &self.name, line: index as u32 + 1, column },
        }
    }
}
