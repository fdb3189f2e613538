//! The protocol's forms of paths and places. Its columns count UTF-16 code units.

use std::ops::Range;
use std::path::{Path, PathBuf};

use oxfort_xref::index::Document;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'~');

pub fn path(uri: &Value) -> Option<PathBuf> {
    Some(percent_decode_str(uri.as_str()?.strip_prefix("file://")?).decode_utf8().ok()?.into_owned().into())
}

pub fn uri(path: &Path) -> String {
    format!("file://{}", utf8_percent_encode(&path.to_string_lossy(), RESERVED))
}

pub fn offset(document: &Document, position: &Value) -> usize {
    let [line, mut column] =
        ["line", "character"].map(|field| position[field].as_u64().unwrap_or(0).min(u32::MAX.into()) as usize);
    let line = document.lines.range(&document.text, line);
    let is_reached = |&(_, character): &(usize, char)| {
        let is_reached = column == 0;
        column = column.saturating_sub(character.len_utf16());
        is_reached
    };
    document.text[line.clone()].char_indices().find(is_reached).map_or(line.end, |(at, _)| line.start + at)
}

pub fn range(document: &Document, range: &Range<usize>) -> Value {
    let position = |offset: usize| {
        let offset = document.text.floor_char_boundary(offset);
        let line = document.lines.index(offset);
        let before = &document.text[document.lines.range(&document.text, line).start..offset];
        json!({"line": line, "character": before.encode_utf16().count()})
    };
    json!({"start": position(range.start), "end": position(range.end)})
}
