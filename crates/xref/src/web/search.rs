//! The search form, its results, and the page of one file's matching lines.

use maud::{Html, html};

use super::layout::{self, hit_lines, line_link, link};
use super::{Reply, Request};
use crate::hits;
use crate::query::{FIELDS, Mistake, Query};

const FILES_PER_PAGE: usize = 25;
const MOST_FILES_PER_PAGE: usize = 500;
const LINES_PER_FILE: usize = 10;

pub fn form(request: &Request) -> Html {
    html! {
        form.fields action="/search" {
            @for field in FIELDS { label { (field) input name=(field) value=[request.get(field)] autocapitalize="off"; } }
            button { "Search" }
        }
    }
}

/// One query for the free text and all the fields.
fn query_text(request: &Request) -> String {
    let field = |name| {
        request.get(name).map(|it| if it.contains(' ') { format!("{name}:({it})") } else { format!("{name}:{it}") })
    };
    let fields: Vec<_> = FIELDS.into_iter().filter_map(field).collect();
    let free = request.get("q").map(|text| if fields.is_empty() { text.into() } else { format!("({text})") });
    free.into_iter().chain(fields).collect::<Vec<_>>().join(" ")
}

fn refusal(request: &Request, text: &str, mistake: &Mistake) -> Reply {
    let content = html! { h1 { "This query has a mistake" } p { (mistake.message) } pre { (mistake.pointer(text)) } (form(request)) };
    Reply::Page(400, layout::page(request, "Search", content))
}

/// With `jumps`, a single hit is shown in its place.
pub fn results(request: &Request, jumps: bool) -> Reply {
    let (index, text) = (request.index, query_text(request));
    if text.is_empty() {
        return Reply::Page(200, layout::page(request, "Search", form(request)));
    }
    let query = match Query::parse(&text) {
        Ok(query) => request.get("dir").into_iter().fold(query, Query::within),
        Err(mistake) => return refusal(request, &text, &mistake),
    };
    let mut paths = match index.find(&query) {
        Ok(paths) => paths,
        Err(error) => return refusal(request, &text, &Mistake { offset: 0, message: error.to_string() }),
    };
    if request.get("sort") == Some("fullpath") {
        paths.sort();
    }
    if let ([only], true) = (&paths[..], jumps)
        && let Some(document) = index.document(only)
    {
        let mut found = hits::of_query(&document, &query);
        found.retain(|hit| request.get("defs").is_none() || hit.occurrence.is_some_and(|it| it.is_definition()));
        if let [hit] = &found[..] {
            return Reply::Redirect(line_link(only, hit.line));
        }
    }
    let size = request.number("n").unwrap_or(FILES_PER_PAGE).clamp(1, MOST_FILES_PER_PAGE);
    let start = request.number("start").unwrap_or(0).min(paths.len());
    let shown = &paths[start..paths.len().min(start + size)];
    let content = html! {
        h1 { code { (text) } }
        p.count {
            @if shown.is_empty() { "No file matches." } @else { "Files " (start + 1) " to " (start + shown.len()) " of " (paths.len()) }
        }
        @for path in shown {
            section.file {
                h2 { a href=(link("xref", path, &[])) { (path) } }
                @if let Some(document) = index.document(path) {
                    @let found = hits::of_query(&document, &query);
                    (hit_lines(&document, &found[..found.len().min(LINES_PER_FILE)]))
                    @if found.len() > LINES_PER_FILE {
                        a.more href=(link("more", path, &[("q", &text)])) { "All " (found.len()) " lines" }
                    }
                }
            }
        }
        (layout::pager(request, "search", start, size, start + size < paths.len()))
        details { summary { "Search by field" } (form(request)) }
    };
    Reply::Page(200, layout::page(request, &text, content))
}

pub fn matching_lines(request: &Request) -> Option<Reply> {
    let (document, text) = (request.index.document(request.path)?, query_text(request));
    Some(match Query::parse(&text) {
        Err(mistake) => refusal(request, &text, &mistake),
        Ok(query) => {
            let lines = hit_lines(&document, &hits::of_query(&document, &query));
            let content = html! { h1 { "Lines Matching " code { (text) } } section.file { (lines) } };
            Reply::Page(200, layout::page(request, "Lines Matching", content))
        }
    })
}
