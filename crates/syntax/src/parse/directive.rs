//! The text of an OpenACC directive, after its sentinel.

use oxfort_source::{Diagnostic, Name};

use super::cursor::{Cursor, Parsed};
use super::expr::{designator, expr};
use super::header::reduce_op;
use super::storage::slashed_name;
use crate::acc::{CLAUSES, DIRECTIVES, Shape};
use crate::ast::{AccArgument, AccClause, AccDirective, AccKind, AccSize, AccVariable, Ident, ReduceOp};

/// Takes the longest of `names` that comes next, which matters in fixed form.
fn longest<T>(c: &mut Cursor, names: impl Iterator<Item = (&'static str, T)>) -> Option<T> {
    let (name, value) = names.filter(|(name, _)| c.ahead(|c| c.keyword(name))).max_by_key(|(name, _)| name.len())?;
    c.keyword(name);
    Some(value)
}

fn directive_name(c: &mut Cursor) -> Option<AccKind> {
    longest(c, DIRECTIVES.iter().map(|directive| (directive.name, directive.kind)))
}

pub(super) fn kind_of(mut c: Cursor) -> Option<AccKind> {
    directive_name(&mut c)
}

/// Takes `end` and a directive's name.
pub(super) fn end_name(c: &mut Cursor) -> Option<AccKind> {
    c.attempt(|c| c.eat("end").then(|| directive_name(c))?)
}

/// What an `end` directive ends.
pub(super) fn end_of(mut c: Cursor) -> Option<AccKind> {
    end_name(&mut c)
}

fn unknown<'a, T>(c: &mut Cursor, what: &str, known: impl Iterator<Item = &'a str>) -> Parsed<T> {
    if !c.at_name() {
        return c.expected(what);
    }
    let Ident { name, span } = c.name()?;
    Err(Diagnostic::error(span, format!("`{name}` is not {what}")).with_nearest(&name, known).into())
}

pub(super) fn directive(mut cursor: Cursor) -> Parsed<AccDirective> {
    let c = &mut cursor;
    let Some(kind) = directive_name(c) else {
        c.keyword("end");
        return unknown(c, "an OpenACC directive", DIRECTIVES.iter().map(|directive| directive.name));
    };
    let span = c.span_so_far();
    let argument = argument(c, kind.info().argument)?;
    let mut clauses = Vec::new();
    while !c.at_end() {
        c.eat(",");
        clauses.push(clause(c, kind)?);
    }
    Ok(AccDirective { kind, span, argument, clauses })
}

fn clause(c: &mut Cursor, directive: AccKind) -> Parsed<AccClause> {
    let start = c.position();
    let spellings = CLAUSES.iter().flat_map(|clause| clause.names.iter().map(|&name| (name, clause.kind)));
    let Some(kind) = longest(c, spellings) else {
        return unknown(c, "an OpenACC clause", directive.info().allowed.iter().map(|kind| kind.name()));
    };
    let span = c.span_from(start);
    Ok(AccClause { kind, span, argument: argument(c, kind.info(directive).argument)? })
}

fn argument(c: &mut Cursor, shape: Shape) -> Parsed<AccArgument> {
    let optional =
        matches!(shape, Shape::OptionalExpr | Shape::OptionalName | Shape::Wait | Shape::Sizes { optional: true, .. });
    if shape == Shape::None || (optional && !c.at("(")) {
        return Ok(AccArgument::None);
    }
    c.parenthesized(|c| {
        Ok(match shape {
            Shape::None => AccArgument::None,
            Shape::Expr | Shape::OptionalExpr => AccArgument::Expr(expr(c)?),
            Shape::OptionalName => AccArgument::Name(c.name()?),
            Shape::Word(words) => AccArgument::Name(one_of(c.name()?, words)?),
            Shape::Variables(words) => {
                let listed = c.attempt(|c| c.list(Cursor::name).ok().filter(|_| c.eat(":"))).unwrap_or_default();
                let modifiers = listed.into_iter().map(|word| one_of(word, words)).collect::<Parsed<_>>()?;
                AccArgument::Variables { modifiers, variables: c.list(variable)? }
            }
            Shape::Reduction => {
                let minus = c.eat("-");
                let op = if minus { c.expect(":").map(|()| ReduceOp::Add) } else { reduce_op(c) }?;
                AccArgument::Reduction { op, minus, variables: c.list(variable)? }
            }
            Shape::Sizes { keywords, .. } => AccArgument::Sizes(c.list(|c| size(c, keywords))?),
            Shape::Wait => wait(c)?,
            Shape::DeviceTypes => AccArgument::DeviceTypes(c.list(|c| {
                let start = c.position();
                if c.eat("*") { Ok(Ident { name: Name::new("*"), span: c.span_from(start) }) } else { c.name() }
            })?),
        })
    })
}

fn one_of(word: Ident, words: &[&str]) -> Parsed<Ident> {
    if words.contains(&word.name.as_str()) {
        return Ok(word);
    }
    let mut error = Diagnostic::error(word.span, format!("`{}` cannot stand here", word.name));
    if !words.is_empty() {
        error = error.with_help(format!("this clause takes `{}`", words.join("`, `")));
    }
    Err(error.into())
}

fn variable(c: &mut Cursor) -> Parsed<AccVariable> {
    if c.at("/") { slashed_name(c).map(AccVariable::Common) } else { designator(c).map(AccVariable::Designator) }
}

fn size(c: &mut Cursor, keywords: &[&str]) -> Parsed<AccSize> {
    let start = c.position();
    let keyword = c.name_before(":").map(|word| one_of(word, keywords)).transpose()?;
    let value = if c.eat("*") { None } else { Some(expr(c)?) };
    Ok(AccSize { keyword, value, span: c.span_from(start) })
}

/// `devnum: device : queues: queue, queue`.
fn wait(c: &mut Cursor) -> Parsed<AccArgument> {
    let tag = |c: &mut Cursor, word: &str| c.take_if(|c| c.name_before(":").is_some_and(|tag| tag.name == word));
    let has_device = tag(c, "devnum");
    let device = c.parse_if(has_device, |c| {
        let device = expr(c)?;
        c.expect(":").map(|()| device)
    })?;
    tag(c, "queues");
    Ok(AccArgument::Wait { device, queues: c.list(expr)? })
}
