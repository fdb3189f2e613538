//! The pages of commits and of differences.

use maud::{Html, html};

use super::layout::{self, link};
use super::{Reply, Request, folder};
use crate::git::{self, Commit, Revision};

const COMMITS_PER_PAGE: usize = 50;

/// Whether the path is a file of the tree. It is none if it is not a folder either.
fn is_file(request: &Request) -> Option<bool> {
    let is_file = request.index.state().files.contains_key(request.path);
    (is_file || !folder::entries(request).is_empty()).then_some(is_file)
}

pub fn log(request: &Request) -> Option<Reply> {
    let (path, is_file, start) = (request.path, is_file(request)?, request.number("start").unwrap_or(0));
    let commits = git::history(&request.index.project.root, path, start, COMMITS_PER_PAGE + 1);
    let content = html! {
        @if is_file { (layout::views(request)) }
        h1 { "History" }
        @if commits.is_empty() { p { "Git has no commits here." } }
        form action=(link("diff", path, &[])) {
            table.list {
                @for (position, commit) in commits.iter().take(COMMITS_PER_PAGE).enumerate() {
                    tr {
                        @if commits.len() > 1 {
                            td.pick {
                                input type="radio" name="r1" value=(commit.id) aria-label="From" title="From" checked[position == 1];
                                input type="radio" name="r2" value=(commit.id) aria-label="To" title="To" checked[position == 0];
                            }
                        }
                        td { (entry(path, is_file, commit)) }
                    }
                }
            }
            @if commits.len() > 1 { p { button { "Compare" } } }
        }
        (layout::pager(request, "history", start, COMMITS_PER_PAGE, commits.len() > COMMITS_PER_PAGE))
    };
    Some(Reply::Page(200, layout::page(request, "History", content)))
}

fn entry(path: &str, is_file: bool, commit: &Commit) -> Html {
    let (subject, body) = commit.message.split_once('\n').unwrap_or((&commit.message, ""));
    let id = html! { code { (commit.short_id()) } };
    html! {
        a.step href=(link("diff", path, &[("r2", &commit.id)])) { (subject) }
        div.count {
            (commit.author) ", " (commit.date) ", "
            @if is_file { a href=(link("xref", path, &[("r", &commit.id)])) { (id) } } @else { (id) }
        }
        @if !body.trim().is_empty() { pre.message { (body.trim()) } }
    }
}

/// From `r1` to `r2`; without `r1`, what `r2` changed.
pub fn difference(request: &Request) -> Option<Reply> {
    let (is_file, newer) = (is_file(request)?, Revision::parse(request.get("r2")?)?);
    let older = request.get("r1").map_or(Some(None), |older| Revision::parse(older).map(Some))?;
    let patch = git::difference(&request.index.project.root, request.path, older, newer);
    let class = |line: &str| match line.as_bytes() {
        [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] => "head",
        [b'@', ..] => "chunk step",
        [b'+', ..] => "added",
        [b'-', ..] => "removed",
        [b' ', ..] => "",
        _ => "head",
    };
    let content = html! {
        @if is_file { (layout::views(request)) }
        h1 { "Changes " @if let Some(older) = older { "from " code { (older.short()) } " to " } @else { "in " } code { (newer.short()) } }
        @if patch.is_empty() { p { "There are none." } }
        div.patch { @for line in patch.lines() { div class=(class(line)) { (line) } } }
    };
    Some(Reply::Page(200, layout::page(request, "Changes", content)))
}
