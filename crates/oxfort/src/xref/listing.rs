//! A query's hits on standard output.

use std::io::{self, Write};
use std::path::Path;

use oxfort_xref::document::Document;
use oxfort_xref::hits::{self, Hit};
use oxfort_xref::index::Index;
use oxfort_xref::query::Query;
use serde_json::{Value, json};

/// Tells whether there were any. A file that matches by no line of its own, as by `path`, is given by its first.
pub fn print(index: &Index, query: &Query, folder: &Path, as_json: bool) -> oxfort_xref::Result<bool> {
    let (mut paths, mut entries, mut out) = (index.find(query)?, Vec::new(), io::BufWriter::new(io::stdout().lock()));
    paths.sort();
    for path in &paths {
        let (shown, document) = (folder.join(path).display().to_string(), index.document(path));
        let found = document.iter().flat_map(|it| hits::of_query(it, query).into_iter().map(move |hit| (it, hit)));
        let found = Vec::from_iter(found);
        match (as_json, found.is_empty()) {
            (true, true) => entries.push(json!({"path": shown})),
            (true, false) => entries.extend(found.iter().map(|(document, hit)| entry(&shown, document, hit))),
            (false, true) => writeln!(out, "{}:1:", printable(&shown))?,
            (false, false) => found.iter().try_for_each(|(it, hit)| writeln!(out, "{}", line(&shown, it, hit)))?,
        }
    }
    if as_json {
        writeln!(out, "{}", Value::Array(entries))?;
    }
    out.flush()?;
    Ok(!paths.is_empty())
}

fn entry(path: &str, Document { text, facts, .. }: &Document, hit: &Hit) -> Value {
    let entity = hit.occurrence.map(|it| facts.entity(it));
    json!({
        "path": path,
        "line": hit.line,
        "column": hit.occurrence.map(|it| it.range()).or(hit.marks.first().cloned()).map(|it| it.start - hit.range.start + 1),
        "text": text[hit.range.clone()],
        "within": hit.within,
        "name": entity.map(|it| &it.name),
        "kind": entity.map(|it| it.kind.name()),
        "use": hit.occurrence.map(|it| it.role.name()),
        "device": hit.occurrence.is_some_and(|it| it.on_device),
    })
}

fn line(path: &str, Document { text, facts, .. }: &Document, hit: &Hit) -> String {
    let within = hit.within.iter().map(|within| format!("in {within}"));
    let notes = Vec::from_iter(within.chain(hit.occurrence.map(|it| facts.describe(it)))).join("  ");
    printable(format!("{path}:{}:{}    {notes}", hit.line, &text[hit.range.clone()]).trim_end())
}

/// Text from the tree must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\t', "\u{fffd}")
}
