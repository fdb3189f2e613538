//! Hover, signature help and completion.
//!
//! The statement being typed is not valid yet, so it is missing from the analysis. Its names are looked up here, among
//! those that the analysis lists for the scope.

use std::collections::BTreeMap;

use oxfort_sema::intrinsics::Intrinsic;
use oxfort_sema::tree::{DerivedId, Named, ScopeId};
use oxfort_source::Name;
use oxfort_syntax::acc::DIRECTIVES;
use oxfort_xref::fortran;
use oxfort_xref::lex::{FORTRAN_KEYWORDS, is_word};
use serde_json::{Value, json};

use crate::workspace::Cursor;
use crate::{describe, navigate, protocol};

const KEYWORD: u8 = 14;
const SENTINEL: &str = "$acc";

pub fn hover(at: &Cursor) -> Option<Value> {
    let occurrence = at.document.facts.at(at.offset).last()?;
    let text = describe::entity(&at.analysis.program, at.analysis.meanings.get(&occurrence.entity)?, true);
    let value = format!("```fortran\n{text}\n```\n{}", at.document.facts.describe(occurrence));
    Some(
        json!({"contents": {"kind": "markdown", "value": value}, "range": protocol::range(at.document, &occurrence.range)}),
    )
}

/// The statement up to the cursor, in lower case, with its continuation lines joined.
fn statement(at: &Cursor) -> String {
    let mut lines = at.document.text[..at.offset].rsplit('\n').map(str::trim_start);
    let last = lines.next().unwrap_or_default();
    let mut parts: Vec<_> = lines.map_while(|line| line.trim_end().strip_suffix('&')).collect();
    parts.reverse();
    [parts.concat().as_str(), last].concat().replace('&', " ").to_ascii_lowercase()
}

/// Where the parenthesis is that is still open at the end of `text`, and how many commas it holds.
fn open_parenthesis(text: &str) -> Option<(usize, usize)> {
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
fn last_word(text: &str) -> (&str, &str) {
    let (before, word) = text.split_at(text.trim_end_matches(is_word).len());
    (before.trim_end(), word)
}

impl Cursor<'_> {
    fn scope(&self) -> Option<ScopeId> {
        let (program, parsed) = (&self.analysis.program, &self.analysis.parsed);
        let starts_before = |span| parsed.place(span).is_some_and(|it| it.start <= self.offset);
        let ends_before = |span: oxfort_source::Span| parsed.place(span).is_some_and(|it| it.end < self.offset);
        let body = program.bodies.iter().rfind(|body| starts_before(body.span) && !ends_before(body.end_span));
        let region = self.document.facts.region_at(self.offset).map(|it| &self.document.facts.entities[it.entity].name);
        let module = || {
            program
                .modules
                .iter()
                .find(|module| region.is_some_and(|name| module.name.rsplit('@').next() == Some(name)))
        };
        body.map(|body| body.scope).or_else(|| Some(module()?.scope))
    }

    /// The names that can be used here. Those of a BLOCK count for the whole of its procedure.
    fn visible(&self) -> BTreeMap<&Name, Named> {
        let program = &self.analysis.program;
        let mut scopes: Vec<_> = self.scope().into_iter().flat_map(|scope| program.enclosing(scope)).collect();
        scopes.reverse();
        let of_scope = |scope| program.visible.iter().rev().filter(move |(owner, ..)| program.unit_of(*owner) == scope);
        scopes.into_iter().flat_map(of_scope).map(|(_, name, symbol)| (name, Named::Symbol(*symbol))).collect()
    }

    /// What the designator at the end of `text` names.
    fn designated(&self, text: &str) -> Option<Named> {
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
        let mut before = facts.occurrences.iter().rev().skip_while(|it| it.range.end >= self.offset);
        before
            .find_map(|it| self.analysis.meanings.get(&it.entity).filter(|_| facts.entities[it.entity].name == name))
            .cloned()
    }

    fn derived_type(&self, designator: &str) -> Option<DerivedId> {
        describe::object(&self.analysis.program, &self.designated(designator)?)?.1.ty.derived()
    }
}

pub fn signatures(at: &Cursor) -> Option<Value> {
    let text = statement(at);
    let (parenthesis, commas) = open_parenthesis(&text)?;
    let callee = text[..parenthesis].trim_end();
    let found = match at.designated(callee) {
        Some(named) => describe::signatures(&at.analysis.program, &named),
        None => describe::of_intrinsic(Intrinsic::lookup(last_word(callee).1)?),
    };
    let keyword = text[parenthesis + 1..].rsplit(',').next()?.split_once('=').map(|(keyword, _)| keyword.trim());
    let signature = |signature: &describe::Signature| {
        let mut start = signature.heading.len() + 1;
        let parameter = |(name, declaration): &(String, String)| {
            start += name.len() + ", ".len();
            json!({"label": [start - name.len() - ", ".len(), start - ", ".len()], "documentation": declaration})
        };
        let active = signature.dummies.iter().position(|(name, _)| Some(name.as_str()) == keyword).unwrap_or(commas);
        json!({"label": signature.label(), "parameters": signature.dummies.iter().map(parameter).collect::<Vec<_>>(), "activeParameter": active})
    };
    let active = found.iter().position(|signature| signature.dummies.len() > commas).unwrap_or(0);
    let signatures: Vec<_> = found.iter().map(signature).collect();
    Some(
        json!({"activeParameter": signatures.get(active)?["activeParameter"], "signatures": signatures, "activeSignature": active}),
    )
}

pub fn completions(at: &Cursor) -> Vec<Value> {
    let (program, text) = (&at.analysis.program, statement(at));
    let (before, _) = last_word(&text);
    let keyword = |word: &str| json!({"label": word, "kind": KEYWORD});
    let item = |(name, named): (&Name, Named)| {
        let kind = navigate::codes(fortran::kind(program, &named)).1;
        json!({"label": name.as_str(), "kind": kind, "detail": describe::entity(program, &named, false)})
    };
    if let Some(object) = before.strip_suffix('%') {
        let Some(id) = at.derived_type(object) else { return Vec::new() };
        let is_within = |scope| at.scope().is_some_and(|here| program.enclosing(here).any(|outer| outer == scope));
        let components = program.lineage(id).flat_map(|owner| {
            program[owner]
                .components
                .iter()
                .filter(move |it| !it.is_private || is_within(program[owner].scope))
                .map(|it| &it.name)
        });
        let bindings = program[id].bindings.iter().map(|it| (&it.name, it.private_to));
        let generics = program[id].generics.iter().map(|it| (&it.name, it.private_to));
        let procedures = bindings.chain(generics).filter(|(name, to)| to.is_none_or(is_within) && !name.contains('('));
        let names = components.chain(procedures.map(|(name, _)| name));
        return names.map(|name| item((name, Named::Member(id, name.clone())))).collect();
    }
    let directive = before.get(1..).and_then(|rest| rest.strip_prefix(SENTINEL));
    if let Some(directive) = directive.filter(|directive| open_parenthesis(directive).is_none()) {
        return directive_words(directive).into_iter().map(keyword).collect();
    }
    let names = at.visible().into_iter().filter(|(name, _)| !name.contains('(')).map(item);
    names.chain(FORTRAN_KEYWORDS.split_whitespace().filter(|_| directive.is_none()).map(keyword)).collect()
}

/// What can follow these words of an OpenACC directive: the rest of a directive's name, and its clauses.
fn directive_words(written: &str) -> Vec<&'static str> {
    let written = written.split_whitespace().map(|word| word.to_owned() + " ").collect::<String>();
    let names = DIRECTIVES.iter().filter_map(|directive| directive.name.strip_prefix(&written));
    let is_started = |name: &str| written.strip_prefix(name).is_some_and(|rest| rest.starts_with([' ', '(']));
    let directive = DIRECTIVES.iter().filter(|directive| is_started(directive.name)).max_by_key(|it| it.name.len());
    let clauses = directive.into_iter().flat_map(|it| it.allowed.iter().map(|clause| clause.info(it.kind).names[0]));
    names.chain(clauses).collect()
}
