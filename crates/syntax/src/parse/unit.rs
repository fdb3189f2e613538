//! Program units and subprograms.

use oxfort_source::{Diagnostic, Span};

use super::block::{block, landing};
use super::classify::{Classified, Construct, Kind};
use super::cursor::Cursor;
use super::specification::{Scope, specification_part};
use super::stream::{Open, Stream};
use super::subprogram::{begins_subprogram, subprogram_statement};
use crate::ast::{Body, Ident, Subprogram, SubprogramKind, Unit};

pub(super) fn units(s: &mut Stream) -> Vec<Unit> {
    let (mut units, mut main) = (Vec::new(), None);
    while let Some(next) = s.peek() {
        let unit = unit(s, &next);
        if let Some(Unit::Program { span, .. }) = unit
            && let Some(earlier) = main.replace(span)
        {
            s.report(Diagnostic::error(span, "this begins a second main program").with_label(earlier, "the first one"));
        }
        units.extend(unit);
    }
    units
}

/// Whether a statement of this kind can be in no specification or execution part.
pub(super) fn ends_body(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, EndUnit | Contains | Subprogram | Program | Module | Submodule | BlockData)
}

/// What must close a body.
struct Closing<'a> {
    /// The word after END.
    word: &'static str,
    name: Option<&'a Ident>,
    /// False if the first statement had an error, so that the name is not known.
    is_known: bool,
    opening: Span,
}

fn unit(s: &mut Stream, first: &Classified) -> Option<Unit> {
    let span = first.start.statement_span();
    let mut c = first.rest;
    let named_body = |s: &mut Stream, scope, word, name: Option<Option<&Ident>>| {
        s.bump();
        body(s, scope, &Closing { word, name: name.flatten(), is_known: name.is_some(), opening: span })
    };
    match first.kind {
        Kind::Program => {
            let name = s.check(c.whole(Cursor::name));
            let body = named_body(s, Scope::Program, "program", name.as_ref().map(Some));
            Some(Unit::Program { name: Some(name?), body, span })
        }
        Kind::Module => {
            let name = s.check(c.whole(Cursor::name));
            let body = named_body(s, Scope::Module, "module", name.as_ref().map(Some));
            Some(Unit::Module { name: name?, body, span })
        }
        Kind::Submodule => {
            let parents = |c: &mut Cursor| Ok((c.name()?, c.after(":", Cursor::name)?));
            let head = s.check(c.whole(|c| Ok((c.parenthesized(parents)?, c.name()?))));
            let body = named_body(s, Scope::Module, "submodule", head.as_ref().map(|(_, name)| Some(name)));
            head.map(|((ancestor, parent), name)| Unit::Submodule { ancestor, parent, name, body, span })
        }
        Kind::BlockData => {
            let name = s.check(c.whole(Cursor::optional_name));
            let body = named_body(s, Scope::BlockData, "block data", name.as_ref().map(Option::as_ref));
            Some(Unit::BlockData { name: name?, body, span })
        }
        Kind::Gcc => {
            s.bump();
            None
        }
        Kind::Unknown | Kind::Ends(_) | Kind::Divides(_) => {
            s.reject(first, "this statement is outside any program unit");
            None
        }
        _ if begins_subprogram(first) => {
            subprogram(s, first, Scope::Subprogram).map(|it| Unit::Subprogram(Box::new(it)))
        }
        _ => {
            let body = body(s, Scope::Program, &Closing { word: "program", name: None, is_known: true, opening: span });
            Some(Unit::Program { name: None, body, span })
        }
    }
}

pub(super) fn subprogram(s: &mut Stream, first: &Classified, scope: Scope) -> Option<Subprogram> {
    let span = first.start.statement_span();
    let head = s.check({ first.start }.whole(subprogram_statement));
    let word = match head {
        Some((SubprogramKind::Function, ..)) => "function",
        Some((SubprogramKind::ModuleProcedure, ..)) => "procedure",
        _ => "subroutine",
    };
    let name = head.as_ref().map(|(_, _, header)| &header.name);
    s.bump();
    let body = body(s, scope, &Closing { word, name, is_known: head.is_some(), opening: span });
    head.map(|(kind, prefix, header)| Subprogram { kind, prefix, header, body, span })
}

fn body(s: &mut Stream, scope: Scope, closing: &Closing) -> Body {
    let is_contained = !s.open.is_empty();
    let outer = std::mem::take(&mut s.gathered);
    let mut body = s.within(Open::Scope, closing.opening, |s| {
        let (decls, first) = specification_part(s, scope);
        let mut stmts = block(s);
        stmts.splice(..0, first);
        if !scope.is_executable() {
            let formats = std::mem::take(&mut s.gathered.formats);
            let strays = stmts.drain(..).map(|stmt| stmt.span).chain(formats.iter().map(|format| format.span));
            strays.for_each(|span| s.error(span, format!("this statement cannot be in {}", scope.description())));
        }
        let contains = contained(s, scope, is_contained);
        let end = s.peek().filter(|next| next.kind == Kind::EndUnit);
        match &end {
            Some(end) => {
                stmts.extend(landing(s.bump()).filter(|_| scope.is_executable()));
                check_end(s, end.start, closing);
            }
            None => s.missing_end(closing.opening, &format!("END {}", closing.word.to_uppercase())),
        }
        let end = end.map_or(closing.opening, |end| end.start.statement_span());
        Body { decls, stmts, formats: Vec::new(), contains, end }
    });
    let gathered = std::mem::replace(&mut s.gathered, outer);
    body.decls.extend(gathered.late_data);
    body.formats = gathered.formats;
    body
}

/// The subprograms after CONTAINS, if that comes next.
fn contained(s: &mut Stream, scope: Scope, is_contained: bool) -> Vec<Subprogram> {
    let mut subprograms = Vec::new();
    let Some(contains) = s.peek().filter(|next| next.kind == Kind::Contains) else { return subprograms };
    s.bump();
    s.check(contains.rest.expect_end());
    if matches!(scope, Scope::InterfaceBody | Scope::BlockData) {
        s.error(contains.start.statement_span(), format!("{} cannot contain subprograms", scope.description()));
    }
    while let Some(next) = s.peek() {
        match next.kind {
            Kind::EndUnit | Kind::Program | Kind::Submodule | Kind::BlockData => break,
            Kind::Ends(Construct::Interface) if is_contained => break,
            Kind::Gcc => drop(s.bump()),
            _ if begins_subprogram(&next) => subprograms.extend(subprogram(s, &next, Scope::Subprogram)),
            _ => s.reject(&next, "only subprograms can follow CONTAINS"),
        }
    }
    if let Some(nested) = subprograms.iter().find(|it| scope != Scope::Module && !it.body.contains.is_empty()) {
        s.error(nested.body.contains[0].span, "an internal subprogram cannot contain subprograms");
    }
    subprograms
}

fn check_end(s: &mut Stream, mut c: Cursor, closing: &Closing) {
    if c.rest() == b"end" || !closing.is_known {
        return;
    }
    if !c.keyword(&format!("end {}", closing.word)) {
        let error = Diagnostic::error(c.statement_span(), format!("expected END {}", closing.word.to_uppercase()));
        return s.report(error.with_label(closing.opening, "to close this"));
    }
    if let Some(name) = s.check(c.whole(Cursor::optional_name)) {
        s.check_name(name.as_ref(), closing.name);
    }
}
