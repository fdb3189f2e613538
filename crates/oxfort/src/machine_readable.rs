//! Diagnostics for tools: GCC's JSON form, and SARIF 2.1.0.

use oxfort_source::{Diagnostic, Severity, SourceMap, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Sarif,
}

impl Format {
    pub fn entry(self, map: &SourceMap, diagnostic: &Diagnostic) -> Value {
        let Diagnostic { severity, span, message, labels, notes, helps } = diagnostic;
        let level = if *severity == Severity::Remark { "note" } else { severity.as_str() };
        let places = |span: Span| Vec::from_iter(self.place(map, span));
        let remarks = notes.iter().chain(helps);
        match self {
            Format::Json => {
                let children =
                    labels.iter().map(|label| (&label.text, label.span)).chain(remarks.map(|it| (it, Span::NONE)));
                let children: Vec<_> = children
                    .map(|(text, span)| json!({"kind": "note", "message": text, "locations": places(span)}))
                    .collect();
                json!({"kind": level, "message": message, "locations": places(*span), "children": children, "column-origin": 1})
            }
            Format::Sarif => {
                let related = labels.iter().filter_map(|label| {
                    let mut place = self.place(map, label.span)?;
                    place["message"] = json!({"text": label.text});
                    Some(place)
                });
                let text = std::iter::once(message).chain(remarks).cloned().collect::<Vec<_>>().join("\n");
                let related: Vec<_> = related.collect();
                json!({"level": level, "message": {"text": text}, "locations": places(*span), "relatedLocations": related})
            }
        }
    }

    fn place(self, map: &SourceMap, span: Span) -> Option<Value> {
        let at = map.locate(span)?;
        Some(match self {
            Format::Json => json!({"caret": {"file": at.file, "line": at.line, "column": at.column}}),
            Format::Sarif => {
                let uri = utf8_percent_encode(at.file, ESCAPED_IN_PATH).to_string();
                let region = json!({"startLine": at.line, "startColumn": at.column});
                json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}})
            }
        })
    }

    pub fn document(self, entries: Vec<Value>) -> String {
        let driver = json!({"name": "Oxfort", "version": env!("CARGO_PKG_VERSION")});
        match self {
            Format::Json => format!("{}\n", json!(entries)),
            Format::Sarif => {
                format!("{}\n", json!({"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": entries}]}))
            }
        }
    }
}
