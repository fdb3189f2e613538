//! The page of a source file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use maud::{Html, html};
use rustc_hash::FxHashMap;

use super::layout::{self, link};
use super::symbol::symbol_link;
use super::{Reply, Request};
use crate::builder::Builder;
use crate::document::{Document, decode};
use crate::facts::{Kind, Occurrence, Role};
use crate::git::{self, Revision};
use crate::language::Language;
use crate::lex::{self, Class};

/// The revision that `r` names, if there is an `r`. It fails for a bad one, and for a file that is not in the tree.
fn revision<'a>(request: &'a Request) -> Option<Option<Revision<'a>>> {
    request.index.state().files.get(request.path)?;
    request.get("r").map_or(Some(None), |text| Revision::parse(text).map(Some))
}

fn contents(request: &Request) -> Option<Vec<u8>> {
    match revision(request)? {
        Some(revision) => git::contents(&request.index.project.root, request.path, revision),
        None => std::fs::read(request.index.file(request.path)?).ok(),
    }
}

pub fn bytes(request: &Request, is_download: bool) -> Option<Reply> {
    let kind = if is_download { "application/octet-stream" } else { "text/plain; charset=utf-8" };
    Some(Reply::Data { kind, bytes: contents(request)?, is_download })
}

pub fn page(request: &Request) -> Option<Reply> {
    let (Request { index, path, .. }, revision) = (request, revision(request)?);
    let document = match revision {
        None => index.document(path),
        // Only the present text has been analysed, so an older one links its names by their spelling.
        Some(_) => decode(contents(request)?).map(|text| {
            let facts = Builder::unanalysed(&text, Language::of(Path::new(path)));
            Document::new(path.to_string(), text, facts)
        }),
    };
    let content = html! {
        (layout::views(request))
        @if let Some(revision) = revision { p.count { "As of " code { (revision.short()) } } }
        @if let Some(document) = &document {
            div.source { (outline(document)) (listing(request, document, revision)) }
        } @else {
            p { "This file is not text." }
        }
    };
    Some(Reply::Page(200, layout::page(request, path, content)))
}

/// The list of what the file defines for others.
fn outline(document: &Document) -> Html {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for definition in document.facts.occurrences.iter().filter(|it| it.is_definition()) {
        let entity = document.facts.entity(definition);
        let is_listed = entity.is_shared() || entity.kind.is_procedure() || entity.kind == Kind::Program;
        if is_listed && !matches!(entity.kind, Kind::Argument | Kind::Component) {
            groups.entry(entity.kind).or_default().push((&entity.name, document.line_at(definition.range().start)));
        }
    }
    html! {
        @if !groups.is_empty() {
            details.outline open {
                summary { "Symbols" }
                @for (kind, names) in &groups {
                    h2 { (kind.name()) }
                    @for (name, line) in names { a href={ "#" (line) } { (name.as_str()) } " " }
                }
            }
        }
    }
}

fn listing(request: &Request, document: &Document, revision: Option<Revision>) -> Html {
    let (index, text, path) = (request.index, &document.text, request.path);
    let language = document.facts.language;
    let blame = request.get("a").map_or(Vec::new(), |_| git::annotate(&index.project.root, path, revision));
    let has_regions = revision.is_none() && language.is_fortran() && text.to_ascii_lowercase().contains("$acc");
    let mut remarks = FxHashMap::<_, Vec<_>>::default();
    for (line, remark) in if has_regions { index.remarks(path) } else { Vec::new() } {
        remarks.entry(line).or_default().push(remark);
    }
    let definitions = document.facts.occurrences.iter().rev().filter(|it| it.is_definition());
    let painter = Painter {
        document,
        tokens: lex::tokens(text, language).map(|token| (token.range.clone(), token.class(text, language))).collect(),
        defined_at: definitions.map(|it| (it.entity(), document.line_at(it.range().start))).collect(),
    };
    html! {
        div.code {
            @for number in 1..=text.lines().count() {
                div.line id=(number) {
                    @if let Some(commit) = blame.get(number - 1) {
                        @let is_new = number == 1 || blame[number - 2].id != commit.id;
                        a.blame href=(link("diff", path, &[("r2", &commit.id)])) title=(commit.message) {
                            @if is_new { (commit.short_id()) " " (commit.author) }
                        }
                    }
                    a.number href={ "#" (number) } { (number) }
                    code { (painter.line(document.line(number))) }
                }
                @for remark in remarks.get(&number).into_iter().flatten() { (remark_on_line(remark)) }
            }
        }
    }
}

/// The compiler puts names between backquotes.
fn remark_on_line(text: &str) -> Html {
    html! { div.remark { @for (position, part) in text.split('`').enumerate() { @if position % 2 == 1 { code { (part) } } @else { (part) } } } }
}

struct Painter<'a> {
    document: &'a Document,
    tokens: Vec<(Range<usize>, Class)>,
    /// The lines where this file defines its entities.
    defined_at: FxHashMap<usize, usize>,
}

impl Painter<'_> {
    fn line(&self, line: Range<usize>) -> Html {
        let (text, mut done) = (&self.document.text, line.start);
        let first = self.tokens.partition_point(|(range, _)| range.end <= line.start);
        let tokens = self.tokens[first..].iter().take_while(|(range, _)| range.start < line.end);
        html! {
            @for (range, class) in tokens {
                @let range = range.start.max(line.start)..range.end.min(line.end);
                (text[std::mem::replace(&mut done, range.end)..range.start])
                @match self.document.facts.at(range.start).last().filter(|it| it.range() == range) {
                    Some(occurrence) => (self.name(occurrence)),
                    None => span class=(format!("{class:?}").to_lowercase()) { (text[range]) },
                }
            }
            (text[done..line.end])
        }
    }

    /// A use leads to the definition, and a definition to the symbol's page.
    fn name(&self, occurrence: &Occurrence) -> Html {
        let Document { path, text, facts, .. } = self.document;
        let (entity, is_definition) = (facts.entity(occurrence), occurrence.is_definition());
        let target = match self.defined_at.get(&occurrence.entity()) {
            _ if entity.key.is_empty() => link("search", "", &[("refs", &entity.name)]),
            _ if is_definition => symbol_link(path, entity),
            Some(line) => format!("#{line}"),
            None => format!("{}&go=1", symbol_link(path, entity)),
        };
        html! {
            a.name.definition[is_definition].written[occurrence.role == Role::Written] href=(target)
                data-entity=(occurrence.entity()) title=(facts.describe(occurrence)) { (text[occurrence.range()]) }
        }
    }
}
