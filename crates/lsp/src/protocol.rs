//! The protocol's forms of paths, places and kinds. Its columns count UTF-16 code units.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_types::{CompletionItemKind, Position, SymbolKind, Uri};
use oxfort_xref::document::Document;
use oxfort_xref::facts::Kind;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'~');

pub fn path(uri: &str) -> Option<PathBuf> {
    Some(percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?.into_owned().into())
}

pub fn uri(path: &Path) -> Option<Uri> {
    format!("file://{}", utf8_percent_encode(path.to_str()?, RESERVED)).parse().ok()
}

pub fn offset(document: &Document, position: Position) -> usize {
    let (line, mut column) = (document.line(position.line as usize + 1), position.character as usize);
    let is_reached = |&(_, character): &(usize, char)| {
        let is_reached = column == 0;
        column = column.saturating_sub(character.len_utf16());
        is_reached
    };
    document.text[line.clone()].char_indices().find(is_reached).map_or(line.end, |(at, _)| line.start + at)
}

pub fn range(document: &Document, range: &Range<usize>) -> lsp_types::Range {
    let position = |offset: usize| {
        let offset = document.text.floor_char_boundary(offset);
        let line = document.line_at(offset);
        let before = &document.text[document.line(line).start..offset];
        Position::new(line as u32 - 1, before.encode_utf16().count() as u32)
    };
    lsp_types::Range::new(position(range.start), position(range.end))
}

/// As a symbol and as a completion.
pub fn kinds(kind: Kind) -> (SymbolKind, CompletionItemKind) {
    use {CompletionItemKind as C, SymbolKind as S};
    match kind {
        Kind::Module | Kind::Program => (S::MODULE, C::MODULE),
        Kind::Subroutine | Kind::Function | Kind::Procedure | Kind::Intrinsic | Kind::Macro => {
            (S::FUNCTION, C::FUNCTION)
        }
        Kind::Generic => (S::INTERFACE, C::INTERFACE),
        Kind::Type => (S::STRUCT, C::STRUCT),
        Kind::Component => (S::FIELD, C::FIELD),
        Kind::Binding => (S::METHOD, C::METHOD),
        Kind::Constant => (S::CONSTANT, C::CONSTANT),
        Kind::Argument | Kind::Local | Kind::Variable | Kind::Unknown => (S::VARIABLE, C::VARIABLE),
    }
}
