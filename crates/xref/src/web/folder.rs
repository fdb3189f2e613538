//! The page of a folder.

use std::collections::BTreeMap;

use maud::html;

use super::layout::{self, link};
use super::{Reply, Request, search};

/// The entries of a folder: whether each is a file, its name, and its size. There are none unless it is in the tree.
pub fn entries(request: &Request) -> BTreeMap<(bool, String), u64> {
    let (state, mut entries) = (request.index.state(), BTreeMap::new());
    let prefix = if request.path.is_empty() { String::new() } else { format!("{}/", request.path) };
    for (rest, record) in
        state.files.range(prefix.clone()..).map_while(|(path, it)| Some((path.strip_prefix(&prefix)?, it)))
    {
        let entry = rest.split_once('/').map_or((true, rest), |(folder, _)| (false, folder));
        *entries.entry((entry.0, entry.1.to_owned())).or_default() += record.stamp.size;
    }
    entries
}

pub fn page(request: &Request) -> Option<Reply> {
    let (path, entries) = (request.path, entries(request));
    if entries.is_empty() && !path.is_empty() {
        return None;
    }
    let content = html! {
        @if path.is_empty() { (search::form(request)) }
        nav.views { a href=(link("history", path, &[])) { "History" } }
        table.list {
            @for ((is_file, name), size) in &entries {
                @let entry = format!("{path}/{name}");
                tr {
                    td { a.step href=(link("xref", entry.trim_start_matches('/'), &[])) { (name) @if !is_file { "/" } } }
                    td.size { (indicatif::HumanBytes(*size)) }
                }
            }
        }
    };
    Some(Reply::Page(200, layout::page(request, if path.is_empty() { "Files" } else { path }, content)))
}
