//! The page of one entity: its definition, its uses, and for a procedure its callers and callees.

use std::collections::BTreeSet;

use maud::{Html, html};

use super::layout::{self, hit_lines, line_link, link};
use super::{Reply, Request};
use crate::document::Document;
use crate::facts::{Entity, Kind, Role};
use crate::hits;

const FILES_PER_PAGE: usize = 100;

/// The URL of an entity's page, as the file at `path` knows it.
pub fn symbol_link(path: &str, entity: &Entity) -> String {
    link("symbol", path, &[("key", &entity.key)])
}

/// Everything about one entity. With `go`, its definition instead, if the tree has it.
pub fn page(request: &Request) -> Option<Reply> {
    let (index, key) = (request.index, request.get("key")?);
    let here = index.document(request.path)?;
    let entity = here.facts.entities.iter().find(|entity| entity.key == key)?.clone();
    let home = if entity.is_shared() && here.definition(key).is_none() {
        index.definer(key, request.path)
    } else {
        Some(here)
    };
    let definition = home.as_ref().and_then(|home| Some((home, home.definition(key)?)));
    let included = index.included_definition(&entity).map(|(file, range)| (file.line_at(range.start), file.path));
    let place = included.or_else(|| definition.map(|(home, it)| (home.line_at(it.range().start), home.path.clone())));
    if let Some((line, path)) = place.as_ref().filter(|_| request.get("go").is_some()) {
        return Some(Reply::Redirect(line_link(path, *line)));
    }
    let kind = definition.map_or(entity.kind, |(home, it)| home.facts.entity(it).kind);
    let paths = if entity.is_shared() { index.users(key).ok()? } else { vec![request.path.into()] };
    let start = request.number("start").unwrap_or(0).min(paths.len());
    let users: Vec<_> = paths[start..].iter().take(FILES_PER_PAGE).filter_map(|path| index.document(path)).collect();
    let content = html! {
        h1 { code { (entity.name.as_str()) } @if kind != Kind::Unknown { " " small { (kind.name()) } } }
        @if let Some((line, path)) = &place {
            p { "Defined at " a href=(line_link(path, *line)) { (path) ":" (line) } }
        } @else {
            p { "This tree does not define it." }
        }
        @if kind.is_procedure() || kind == Kind::Program {
            (names("Callers", users.iter().flat_map(|user| callers(user, key))))
            @if users.len() < paths.len() { p.count { "Those are the callers in the " (users.len()) " files below, of " (paths.len()) "." } }
            (names("Callees", home.iter().flat_map(|home| callees(home, key))))
        }
        @for user in &users {
            section.file {
                h2 { a href=(link("xref", &user.path, &[])) { (user.path) } }
                (hit_lines(user, &hits::of_occurrences(user, user.facts.of(key))))
            }
        }
        (layout::pager(request, "symbol", start, FILES_PER_PAGE, start + FILES_PER_PAGE < paths.len()))
    };
    Some(Reply::Page(200, layout::page(request, &entity.name, content)))
}

/// A name, and the URL of its page.
type Link = (String, String);

fn link_to(document: &Document, entity: &Entity) -> Link {
    (entity.name.to_string(), symbol_link(&document.path, entity))
}

fn callers<'a>(document: &'a Document, key: &'a str) -> impl Iterator<Item = Link> {
    let calls = document.facts.of(key).filter(|it| it.role == Role::Called);
    calls.filter_map(|call| Some(link_to(document, document.facts.around(call.range().start)?)))
}

fn callees<'a>(document: &'a Document, key: &'a str) -> impl Iterator<Item = Link> {
    let facts = &document.facts;
    let calls =
        facts.occurrences.iter().filter(|it| it.role == Role::Called && facts.entity(it).kind != Kind::Intrinsic);
    let own = calls.filter(move |call| facts.around(call.range().start).is_some_and(|it| it.key == key));
    own.map(|call| link_to(document, facts.entity(call)))
}

fn names(heading: &str, links: impl Iterator<Item = Link>) -> Html {
    let links: BTreeSet<_> = links.collect();
    html! {
        section.names aria-label=(heading) {
            h2 { (heading) }
            @if links.is_empty() { "None." }
            @for (name, url) in &links { a href=(url) { (name) } " " }
        }
    }
}
