//! The statement that is being typed.
//!
//! It is not valid yet, so it is missing from the analysis. Its names are looked up here, among those that the analysis
//! lists for the scope.

use std::collections::BTreeMap;

use oxfort_sema::tree::{DerivedId, Named, ScopeId};
use oxfort_source::{Name, Span};
use oxfort_xref::fortran::Analysis;
use oxfort_xref::words::is_word;

use crate::describe;
use crate::workspace::Cursor;

/// The statement up to the cursor, in lower case, with its continuation lines joined.
pub fn statement(at: &Cursor) -> String {
    let mut lines = at.document.text[..at.offset].rsplit('\n').map(str::trim_start);
    let last = lines.next().unwrap_or_default();
    let mut parts: Vec<_> = lines.map_while(|line| line.trim_end().strip_suffix('&')).collect();
    parts.reverse();
    [parts.concat().as_str(), last].concat().replace('&', " ").to_ascii_lowercase()
}

/// Where the parenthesis is that is still open at the end of `text`, and how many commas it holds.
pub fn open_parenthesis(text: &str) -> Option<(usize, usize)> {
    let (mut open, mut quote) = (Vec::new(), None);
    for (at, character) in text.char_indices() {
        match (quote, character) {
            (Some(opening), _) => quote = quote.filter(|_| character != opening),
            (_, '\'' | '"') => quote = Some(character),
            (_, '(' | '[') => open.push((at, 0)),
            (_, ')' | ']') => drop(open.pop()),
            (_, ',') => open.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
            _ => {}
        }
    }
    open.pop()
}

/// The text before its last word, and that word.
pub fn last_word(text: &str) -> (&str, &str) {
    let (before, word) = text.split_at(text.trim_end_matches(is_word).len());
    (before.trim_end(), word)
}

impl Cursor<'_> {
    pub fn scope(&self) -> Option<ScopeId> {
        let Analysis { program, view, .. } = self.analysis;
        let starts_before = |span| view.place(span).is_some_and(|it| it.start <= self.offset);
        let ends_before = |span: Span| view.place(span).is_some_and(|it| it.end < self.offset);
        let body = program.bodies.iter().rfind(|body| starts_before(body.span) && !ends_before(body.end_span));
        let region = self.document.facts.around(self.offset).map(|it| it.name.as_str());
        let module = || {
            program
                .modules
                .iter()
                .find(|module| region.is_some_and(|name| module.name.rsplit('@').next() == Some(name)))
        };
        // A fragment is within the unit that includes it.
        let host = || program.bodies.iter().rfind(|body| view.is_included_in(body.span, body.end_span));
        body.or_else(host).map(|body| body.scope).or_else(|| Some(module()?.scope))
    }

    /// The names that can be used here. Those of a BLOCK count for the whole of its procedure.
    pub fn visible(&self) -> BTreeMap<&Name, Named> {
        let program = &self.analysis.program;
        let mut scopes: Vec<_> = self.scope().into_iter().flat_map(|scope| program.enclosing(scope)).collect();
        scopes.reverse();
        let of_scope = |scope| program.visible.iter().rev().filter(move |(owner, ..)| program.unit_of(*owner) == scope);
        scopes.into_iter().flat_map(of_scope).map(|(_, name, symbol)| (name, Named::Symbol(*symbol))).collect()
    }

    /// What the designator at the end of `text` names.
    pub fn designated(&self, text: &str) -> Option<Named> {
        let mut text = text.trim_end();
        while let Some(inner) = text.strip_suffix(')') {
            text = inner[..open_parenthesis(inner)?.0].trim_end();
        }
        let (before, name) = last_word(text);
        match before.strip_suffix('%') {
            Some(object) => Some(Named::Member(self.derived_type(object)?, name.into())),
            None => self.visible().remove(&Name::from(name)).or_else(|| self.associate_name(name)),
        }
    }

    /// The nearest such name before the cursor, since constructs have no list of names.
    fn associate_name(&self, name: &str) -> Option<Named> {
        let facts = &self.document.facts;
        let mut before = facts.occurrences.iter().rev().skip_while(|it| it.range().end >= self.offset);
        before.find_map(|it| self.meaning(it.entity()).filter(|_| facts.entity(it).name == name)).cloned()
    }

    pub fn derived_type(&self, designator: &str) -> Option<DerivedId> {
        describe::object(&self.analysis.program, &self.designated(designator)?)?.1.ty.derived()
    }
}
