//! IF, WHERE and FORALL statements, which control one other statement, and the arithmetic IF.

use super::classify::{Classified, Construct, Kind, classify};
use super::cursor::{Cursor, Parsed, fail};
use super::expr::expr;
use super::{action, header};
use crate::ast::{IfArm, Stmt, StmtKind, WhereArm};

/// Whether this is an IF, WHERE or FORALL statement, which opens nothing.
pub(super) fn is_single_statement(statement: &Classified) -> bool {
    let mut c = statement.rest;
    match statement.kind {
        Kind::Opens(Construct::If) if !c.skip_parentheses() => !c.rest().ends_with(b"then"),
        Kind::Opens(Construct::If) => !(c.keyword("then") && c.at_end()),
        Kind::Opens(Construct::Where | Construct::Forall) => !(c.skip_parentheses() && c.at_end()),
        _ => false,
    }
}

pub(super) fn single_statement(statement: &Classified) -> Parsed<StmtKind> {
    if let Some(name) = &statement.name {
        return fail(name.span, "only a construct can have a name");
    }
    let mut c = statement.rest;
    let controlled = |mut c: Cursor, allowed: fn(&Classified) -> bool, what: &str| {
        if c.at_end() {
            return c.expected(what);
        }
        let (start, inner) = (c.position(), classify(c));
        let kind = match inner.kind {
            _ if inner.name.is_some() || !(allowed(&inner) || inner.kind == Kind::Unknown) => return c.expected(what),
            Kind::Opens(_) => single_statement(&inner)?,
            _ => action::statement(&inner)?,
        };
        c.advance(c.rest().len());
        Ok(vec![Stmt { label: None, name: None, kind, span: c.span_from(start) }])
    };
    let is_assignment = |inner: &Classified| inner.kind == Kind::Assignment;
    match statement.kind {
        Kind::Opens(Construct::Where) => {
            let mask = Some(c.parenthesized(expr)?);
            let body = controlled(c, is_assignment, "an assignment")?;
            check_masked(&body[0], Construct::Where)?;
            Ok(StmtKind::Where(vec![WhereArm { mask, body }]))
        }
        Kind::Opens(Construct::Forall) => {
            let header = Box::new(header::concurrent_header(&mut c)?);
            Ok(StmtKind::Forall { header, body: controlled(c, is_assignment, "an assignment")? })
        }
        _ => {
            let condition = c.parenthesized(expr)?;
            if c.digit_count() > 0 {
                let [negative, zero, positive] = c.whole(|c| c.list(Cursor::label))?[..] else {
                    return fail(c.statement_span(), "an arithmetic IF has three labels");
                };
                return Ok(StmtKind::ArithmeticIf { value: condition, negative, zero, positive });
            }
            let is_action = |inner: &Classified| match inner.kind {
                Kind::Opens(Construct::If) => inner.rest.ahead(|c| c.skip_item() && c.digit_count() > 0),
                kind => matches!(kind, Kind::Assignment | Kind::Action(_)) || is_single_statement(inner),
            };
            let body = controlled(c, is_action, "`then` or an action statement")?;
            Ok(StmtKind::If { arms: vec![IfArm { condition, body }], otherwise: None })
        }
    }
}

/// Whether a WHERE or a FORALL may control the statement.
pub(super) fn check_masked(stmt: &Stmt, construct: Construct) -> Parsed<()> {
    match (&stmt.kind, construct) {
        (StmtKind::Assignment { .. } | StmtKind::Where(_), _) => Ok(()),
        (StmtKind::PointerAssignment { .. } | StmtKind::Forall { .. }, Construct::Forall) => Ok(()),
        _ => fail(stmt.span, format!("this statement cannot be inside {}", construct.word().to_uppercase())),
    }
}
