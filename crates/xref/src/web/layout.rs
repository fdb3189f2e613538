//! What all pages share.

use maud::{DOCTYPE, Html, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::Request;
use crate::document::Document;
use crate::hits::Hit;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

/// The URL of a page about a path.
pub fn link(page: &str, path: &str, parameters: &[(&str, &str)]) -> String {
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish();
    let (slash, mark) = (if path.is_empty() { "" } else { "/" }, if query.is_empty() { "" } else { "?" });
    format!("/{page}{slash}{}{mark}{query}", utf8_percent_encode(path, RESERVED))
}

pub fn line_link(path: &str, line: usize) -> String {
    format!("{}#{line}", link("xref", path, &[]))
}

pub fn page(request: &Request, title: &str, content: Html) -> Html {
    let Request { index, path, .. } = *request;
    let tree = index.project.root.file_name().unwrap_or_default().to_string_lossy();
    let is_file = index.state().files.contains_key(path);
    let folder = if is_file { path.rsplit_once('/').map_or("", |(folder, _)| folder) } else { path };
    let folder = request.get("dir").unwrap_or(folder);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " – " (tree) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="/style.css";
                script defer src="/keys.js" {}
            }
            body {
                header {
                    nav.trail aria-label="Path" {
                        a href="/" { (tree) }
                        @for (end, _) in path.match_indices('/').chain((!path.is_empty()).then_some((path.len(), ""))) {
                            " / " a href=(link("xref", &path[..end], &[])) { (path[..end].rsplit('/').next().unwrap_or_default()) }
                        }
                    }
                    form action="/search" role="search" {
                        input #query type="search" name="q" value=[request.get("q")] aria-label="Query" placeholder="Search, as in writes:u";
                        @if !folder.is_empty() {
                            label { input type="checkbox" name="dir" value=(folder) checked[request.get("dir").is_some()]; " only in this directory" }
                        }
                    }
                }
                main { (content) }
            }
        }
    }
}

/// The links to the other views of the file.
pub fn views(request: &Request) -> Html {
    let (path, revision) = (request.path, Vec::from_iter(request.get("r").map(|revision| ("r", revision))));
    html! {
        nav.views aria-label="Views" {
            a href=(link("xref", path, &revision)) { "Source" }
            a href=(link("history", path, &[])) { "History" }
            a href=(link("xref", path, &[&revision[..], &[("a", "true")]].concat())) { "Annotate" }
            a href=(link("raw", path, &revision)) { "Raw" }
            a href=(link("download", path, &revision)) { "Download" }
        }
    }
}

pub fn hit_lines(document: &Document, hits: &[Hit]) -> Html {
    let text = &document.text;
    html! {
        div.hits {
            @for hit in hits {
                a.hit href=(line_link(&document.path, hit.line)) {
                    span.number { (hit.line) }
                    code {
                        @let start = hit.range.end - text[hit.range.clone()].trim_start().len();
                        @let ends = [start].into_iter().chain(hit.marks.iter().map(|mark| mark.end));
                        @for (end, mark) in ends.zip(&hit.marks) { (text[end..mark.start]) mark { (text[mark.clone()]) } }
                        (text[hit.marks.last().map_or(start, |mark| mark.end)..hit.range.end])
                    }
                    span.about {
                        @if let Some(within) = &hit.within { "in " (within) " " }
                        @if let Some(occurrence) = hit.occurrence { em { (document.facts.describe(occurrence)) } }
                    }
                }
            }
        }
    }
}

/// Links to the pages before and after the one that starts at `start`.
pub fn pager(request: &Request, page: &str, start: usize, size: usize, has_more: bool) -> Html {
    let from = |start: usize| {
        let (start, kept) = (start.to_string(), request.parameters.iter().filter(|(name, _)| name != "start"));
        let kept = kept.map(|(name, value)| (name.as_str(), value.as_str()));
        link(page, request.path, &kept.chain([("start", start.as_str())]).collect::<Vec<_>>())
    };
    html! {
        nav.views aria-label="Pages" {
            @if start > 0 { a rel="prev" href=(from(start.saturating_sub(size))) { "Previous" } }
            @if has_more { a rel="next" href=(from(start + size)) { "Next" } }
        }
    }
}
