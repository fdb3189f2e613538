//! Program units and subprograms.

use oxfort_source::{Diagnostic, Span};

use super::attribute::bind;
use super::block::{block, landing};
use super::classify::{Classified, Construct, Kind, Specification};
use super::cursor::{Cursor, Parsed, fail};
use super::specification::{Scope, specification_part};
use super::stream::{Open, Stream};
use super::type_spec::{Place, declaration_type};
use crate::ast::{Body, Dummy, File, Header, Ident, Prefix, Stmt, StmtKind, Subprogram, SubprogramKind, Unit};

pub(super) fn file(s: &mut Stream) -> File {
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
    File { units }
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

/// Whether a statement is a FUNCTION or SUBROUTINE statement, where one may stand.
pub(super) fn begins_subprogram(statement: &Classified) -> bool {
    match statement.kind {
        Kind::Subprogram | Kind::Module => true,
        Kind::Specification(Specification::Declaration) => statement.start.ahead(|c| {
            // In fixed form, `real functions(10)` declares an array.
            prefix(c).is_ok() && c.keyword("function") && c.skip_name() && (!c.is_fixed_form() || dummies(c).is_ok())
        }),
        _ => false,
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

fn subprogram_statement(c: &mut Cursor) -> Parsed<(SubprogramKind, Prefix, Header)> {
    if c.keyword("module procedure") {
        let header = Header { name: c.name()?, dummies: Vec::new(), result: None, bind: None };
        return Ok((SubprogramKind::ModuleProcedure, Prefix::default(), header));
    }
    let prefix = prefix(c)?;
    if c.keyword("function") {
        if !c.ahead(|c| !c.skip_name() || c.at("(")) {
            return fail(c.next_span(), "a function needs parentheses after its name");
        }
        return Ok((SubprogramKind::Function, prefix, header(c)?));
    }
    if prefix.ty.is_some() || !c.keyword("subroutine") {
        return c.expected(if prefix.ty.is_some() { "`function`" } else { "`function` or `subroutine`" });
    }
    match header(c)? {
        Header { result: Some(result), .. } => fail(result.span, "a subroutine has no result"),
        header => Ok((SubprogramKind::Subroutine, prefix, header)),
    }
}

fn prefix(c: &mut Cursor) -> Parsed<Prefix> {
    let mut prefix = Prefix::default();
    loop {
        let start = c.position();
        let words = [
            ("pure", &mut prefix.pure),
            ("elemental", &mut prefix.elemental),
            ("recursive", &mut prefix.recursive),
            ("module", &mut prefix.module),
            ("impure", &mut prefix.impure),
            ("non_recursive", &mut prefix.non_recursive),
            ("simple", &mut prefix.simple),
        ];
        if let Some((word, flag)) = words.into_iter().find(|(word, _)| c.keyword(word)) {
            if std::mem::replace(flag, true) {
                return fail(c.span_from(start), format!("`{word}` is given twice"));
            }
        } else if prefix.ty.is_none()
            && let Some(ty) = declaration_type(c, Place::Declaration)?
        {
            prefix.ty = Some(ty);
        } else {
            return Ok(prefix);
        }
        if (prefix.impure && (prefix.pure || prefix.simple)) || (prefix.recursive && prefix.non_recursive) {
            return fail(c.span_from(start), "this word contradicts an earlier one");
        }
    }
}

fn dummies(c: &mut Cursor) -> Parsed<Vec<Dummy>> {
    c.tuple_or_empty(|c| {
        let start = c.position();
        if c.eat("*") { Ok(Dummy::AlternateReturn(c.span_from(start))) } else { c.name().map(Dummy::Name) }
    })
}

fn header(c: &mut Cursor) -> Parsed<Header> {
    let name = c.name()?;
    let dummies = c.parse_if(c.at("("), dummies)?;
    let has_parentheses = dummies.is_some();
    let mut header = Header { name, dummies: dummies.unwrap_or_default(), result: None, bind: None };
    while has_parentheses && !c.at_end() {
        if header.result.is_none() && c.keyword("result(") {
            header.result = Some(c.parenthesized(Cursor::name)?);
        } else if header.bind.is_none()
            && let Some(bind) = bind(c)?
        {
            header.bind = Some(bind);
        } else {
            break;
        }
    }
    Ok(header)
}

/// Takes the current statement, which is an ENTRY.
pub(super) fn entry(s: &mut Stream, statement: &Classified) -> Option<Stmt> {
    let label = s.bump();
    let header = s.check({ statement.rest }.whole(header))?;
    Some(Stmt { label, name: None, kind: StmtKind::Entry(Box::new(header)), span: statement.start.statement_span() })
}

fn body(s: &mut Stream, scope: Scope, closing: &Closing) -> Body {
    let is_contained = !s.open.is_empty();
    let outer = std::mem::take(&mut s.gathered);
    let mut body = s.within(Open::Scope, closing.opening, |s| {
        let (decls, mut stmts) = specification_part(s, scope);
        stmts.extend(block(s));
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
