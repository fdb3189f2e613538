//! FUNCTION, SUBROUTINE, MODULE PROCEDURE and ENTRY statements.

use super::attribute::bind;
use super::classify::{Classified, Kind, Specification};
use super::cursor::{Cursor, Parsed, fail};
use super::stream::Stream;
use super::type_spec::{Place, declaration_type};
use crate::ast::{Dummy, Header, Prefix, Stmt, StmtKind, SubprogramKind};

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

pub(super) fn subprogram_statement(c: &mut Cursor) -> Parsed<(SubprogramKind, Prefix, Header)> {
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
