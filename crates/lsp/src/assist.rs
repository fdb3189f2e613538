//! Hover, signature help and completion.

use lsp_types::{
    CompletionItem, CompletionItemKind, Documentation, Hover, HoverContents, MarkupContent, MarkupKind,
    ParameterInformation, ParameterLabel, SignatureHelp, SignatureInformation,
};
use oxfort_sema::intrinsics::Intrinsic;
use oxfort_sema::tree::Named;
use oxfort_source::Name;
use oxfort_syntax::acc::DIRECTIVES;
use oxfort_xref::fortran;
use oxfort_xref::language::Language;

use crate::typing::{last_word, open_parenthesis, statement};
use crate::workspace::Cursor;
use crate::{describe, protocol};

const SENTINEL: &str = "$acc";

pub fn hover(at: &Cursor) -> Option<Hover> {
    let occurrence = at.document.facts.at(at.offset).last()?;
    let text = describe::entity(&at.analysis.program, at.meaning(occurrence.entity())?, true);
    let text = (!text.is_empty()).then_some(text)?;
    let value = format!("```fortran\n{text}\n```\n{}", at.document.facts.describe(occurrence));
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(protocol::range(at.document, &occurrence.range())) })
}

pub fn signatures(at: &Cursor) -> Option<SignatureHelp> {
    let text = statement(at);
    let (parenthesis, commas) = open_parenthesis(&text)?;
    let callee = text[..parenthesis].trim_end();
    let found = match at.designated(callee) {
        Some(named) => describe::signatures(&at.analysis.program, &named),
        None => describe::of_intrinsic(Intrinsic::lookup(last_word(callee).1)?),
    };
    let keyword = text[parenthesis + 1..].rsplit(',').next()?.split_once('=').map(|(keyword, _)| keyword.trim());
    let signature = |signature: &describe::Signature| {
        let mut start = signature.heading.len() + "(".len();
        let parameter = |(name, declaration): &(String, String)| {
            let label = ParameterLabel::LabelOffsets([start, start + name.len()].map(|offset| offset as u32));
            start += name.len() + ", ".len();
            ParameterInformation { label, documentation: Some(Documentation::String(declaration.clone())) }
        };
        let active = signature.dummies.iter().position(|(name, _)| Some(name.as_str()) == keyword).unwrap_or(commas);
        let parameters = Some(signature.dummies.iter().map(parameter).collect());
        SignatureInformation {
            label: signature.label(),
            documentation: None,
            parameters,
            active_parameter: Some(active as u32),
        }
    };
    let active = found.iter().position(|signature| signature.dummies.len() > commas).unwrap_or(0);
    let signatures: Vec<_> = found.iter().map(signature).collect();
    Some(SignatureHelp {
        active_parameter: signatures.get(active)?.active_parameter,
        signatures,
        active_signature: Some(active as u32),
    })
}

pub fn completions(at: &Cursor) -> Vec<CompletionItem> {
    let (program, text) = (&at.analysis.program, statement(at));
    let (before, _) = last_word(&text);
    let keyword = |word: &str| CompletionItem {
        label: word.into(),
        kind: Some(CompletionItemKind::KEYWORD),
        ..Default::default()
    };
    let item = |(name, named): (&Name, Named)| {
        let kind = Some(protocol::kinds(fortran::kind(program, &named)).1);
        CompletionItem {
            kind,
            ..CompletionItem::new_simple(name.to_string(), describe::entity(program, &named, false))
        }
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
        return names.map(|name| item((name, Named::Member(id, *name)))).collect();
    }
    let directive = before.get(1..).and_then(|rest| rest.strip_prefix(SENTINEL));
    if let Some(directive) = directive.filter(|directive| open_parenthesis(directive).is_none()) {
        return directive_words(directive).into_iter().map(keyword).collect();
    }
    let names = at.visible().into_iter().filter(|(name, _)| !name.contains('(')).map(item);
    names.chain(Language::FreeForm.keywords().filter(|_| directive.is_none()).map(keyword)).collect()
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
