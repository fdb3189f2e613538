//! Diagnostics as text for a terminal.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Diagnostic, FileId, Severity, SourceMap, Span};

/// Renders a diagnostic, with a final newline. The first line is `file:line:column: severity: message`.
pub fn render(map: &SourceMap, diagnostic: &Diagnostic, color: bool) -> String {
    let mut text = match map.locate(diagnostic.span) {
        Some(at) => format!("{}:{}:{}: ", at.file, at.line, at.column),
        None => "oxfort: ".to_owned(),
    };
    let _ = writeln!(text, "{}: {}", diagnostic.severity.as_str(), diagnostic.message);
    if diagnostic.severity == Severity::Remark && diagnostic.labels.is_empty() && diagnostic.notes.is_empty() {
        return text;
    }

    let excerpts = excerpts(map, diagnostic);
    let provenance = provenance(map, diagnostic.span);
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let group = Group::with_level(level)
        .elements(excerpts.iter().enumerate().map(|(index, excerpt)| excerpt.snippet(index > 0)))
        .elements(provenance.iter().chain(&diagnostic.notes).map(|note| Level::NOTE.message(note)))
        .elements(diagnostic.helps.iter().map(|help| Level::HELP.message(help)));
    if !group.is_empty() {
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        let _ = writeln!(text, "{}", renderer.render(&[group]));
    }
    text
}

/// The lines of one file that a diagnostic points at.
struct Excerpt<'a> {
    name: &'a str,
    first_line: u32,
    text: String,
    marks: Vec<Mark<'a>>,
}

/// Marked bytes, with their label. The primary mark has none.
type Mark<'a> = (Range<usize>, Option<&'a str>);

impl Excerpt<'_> {
    fn snippet(&self, show_name: bool) -> Snippet<'_, Annotation<'_>> {
        let annotations = self.marks.iter().map(|(range, label)| match label {
            Some(label) => AnnotationKind::Context.span(range.clone()).label(*label),
            None => AnnotationKind::Primary.span(range.clone()),
        });
        Snippet::source(&self.text)
            .line_start(self.first_line as usize)
            .path(show_name.then_some(self.name))
            .annotations(annotations)
    }
}

fn excerpts<'a>(map: &'a SourceMap, diagnostic: &'a Diagnostic) -> Vec<Excerpt<'a>> {
    /// Marks that lie further apart than this many lines get excerpts of their own.
    const NEAR: usize = 200;

    let labels = diagnostic.labels.iter().map(|label| (label.span, Some(label.text.as_str())));
    let mut groups: Vec<(FileId, usize, Vec<Mark<'a>>)> = Vec::new();
    for (span, label) in std::iter::once((diagnostic.span, None)).chain(labels) {
        let Some((id, range)) = map.resolve(span) else { continue };
        let file = map.file(id);
        let line = file.line_index(range.start);
        // A statement that is continued is marked on its first line only.
        let rest = file.text[range.start..range.end.min(file.line_range(line).end)].trim_ascii_end();
        let mark = (range.start..range.start + rest.len(), label);
        match groups.iter_mut().find(|(other, near, _)| *other == id && near.abs_diff(line) < NEAR) {
            Some((_, _, marks)) => marks.push(mark),
            None => groups.push((id, line, vec![mark])),
        }
    }
    groups.into_iter().map(|(id, _, marks)| excerpt(map, id, marks)).collect()
}

fn excerpt<'a>(map: &'a SourceMap, id: FileId, marks: Vec<Mark<'a>>) -> Excerpt<'a> {
    let file = map.file(id);
    let lines = || marks.iter().map(|(range, _)| file.line_range(file.line_index(range.start)));
    let start = lines().map(|line| line.start).min().unwrap_or(0);
    let end = lines().map(|line| line.end).max().unwrap_or(0);
    let text = String::from_utf8_lossy(&file.text[start..end]).into_owned();
    let decoded = |offset: usize| text.floor_char_boundary(String::from_utf8_lossy(&file.text[start..offset]).len());
    // A mark that starts within a character may seem to start after its end.
    let ordered = |range: &Range<usize>| decoded(range.start).min(decoded(range.end))..decoded(range.end);
    let marks = marks.iter().map(|(range, label)| (ordered(range), *label)).collect();
    let at = file.locate(start);
    Excerpt { name: at.file, first_line: at.line, text, marks }
}

/// Notes on the macro and the chain of includes that a place came from.
fn provenance(map: &SourceMap, mut span: Span) -> Vec<String> {
    /// A longer chain comes from a file that includes itself.
    const LONGEST_CHAIN: usize = 8;

    let mut notes = Vec::new();
    if let Some((name, definition)) = map.macro_at(span) {
        notes.push(match map.locate(definition) {
            Some(at) => format!("this comes from the macro `{name}`, defined at {}:{}", at.file, at.line),
            None => format!("this comes from the macro `{name}`, which is predefined or set by `-D`"),
        });
    }
    while notes.len() < LONGEST_CHAIN
        && let Some((id, _)) = map.resolve(span)
    {
        span = map.file(id).included_at;
        notes.extend(map.locate(span).map(|at| format!("included from {}:{}", at.file, at.line)));
    }
    notes
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn rendered(text: &[u8], diagnostic: impl Fn(u32) -> Diagnostic) -> String {
        let mut map = SourceMap::new();
        let id = map.add(Path::new("a.f90"), text.into(), Span::NONE).unwrap();
        render(&map, &diagnostic(map.file(id).base), false)
    }

    #[test]
    fn shows_both_places_and_the_help() {
        let text = rendered(b"x = 1\ny = 2\n", |base| {
            Diagnostic::error(Span::new(base + 10, base + 11), "bad")
                .with_label(Span::new(base, base + 1), "first")
                .with_help("mend it")
        });
        let lines: Vec<&str> = text.lines().collect();
        assert_eq!(lines[..6], ["a.f90:2:5: error: bad", "  |", "1 | x = 1", "  | - first", "2 | y = 2", "  |     ^"]);
        assert_eq!(lines.last(), Some(&"  = help: mend it"));
    }

    #[test]
    fn a_mark_may_start_within_a_character() {
        let text = rendered("é x".as_bytes(), |base| Diagnostic::error(Span::new(base + 1, base + 2), "bad"));
        assert!(text.contains("1 | é x"), "{text}");
    }

    #[test]
    fn copes_with_latin_1_a_byte_order_mark_and_the_end_of_the_file() {
        let text = rendered(b"\xef\xbb\xbf'\xe9' x", |base| Diagnostic::error(Span::new(base + 5, base + 6), "bad"));
        assert!(text.starts_with("a.f90:1:6: error: bad\n"), "{text}");
    }
}
