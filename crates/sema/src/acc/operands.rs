//! The clauses that take values, and are common to several directives.

use oxfort_syntax::ast::{self, AccArgument, AccClause, AccSize, ClauseKind};

use super::clauses::Clauses;
use crate::tree::Expr;
use crate::tree::acc::{DefaultClause, Queueing, Wait};
use crate::{Cx, Result, expr};

const ASYNC_NOVAL: i64 = -1;
/// `acc_async_default`, the lowest of the special queues.
const LOWEST_QUEUE: i64 = -3;

/// The condition of `if` or `self`. An integer is true unless it is zero, as in C.
pub fn condition(cx: &mut Cx, clauses: &Clauses, kind: ClauseKind) -> Option<Expr> {
    let given = clauses.expr(kind)?;
    cx.attempt(|cx| {
        let value = expr::value(cx, given)?;
        let fits = value.is_scalar() && (value.ty.is_logical() || value.ty.is_integer());
        ensure!(fits, given.span, "the condition of `{}` must be a scalar logical", kind.name());
        expr::convert(value, cx.default_logical())
    })
}

pub fn integer(cx: &mut Cx, clauses: &Clauses, kind: ClauseKind) -> Option<Expr> {
    let given = clauses.expr(kind)?;
    cx.attempt(|cx| expr::integer(cx, given))
}

/// A number of gangs, workers, lanes or iterations.
pub fn count(cx: &mut Cx, given: &ast::Expr) -> Option<Expr> {
    let count = cx.attempt(|cx| expr::integer(cx, given))?;
    let Some(value @ ..=0) = count.as_i64() else { return Some(count) };
    cx.warn(given.span, format!("this size is {value}, and must be positive; 1 is used"));
    Some(Expr::index(1, given.span))
}

pub fn sizes(clause: &AccClause) -> &[AccSize] {
    if let AccArgument::Sizes(sizes) = &clause.argument { sizes } else { &[] }
}

/// The value of a size that cannot be `*`.
pub fn size_value(size: &AccSize) -> Result<&ast::Expr> {
    size.value.as_ref().ok_or_else(|| error!(size.span, "`*` can be a size only in `tile` and `gang(static:)`").into())
}

pub fn default(clauses: &Clauses) -> Option<DefaultClause> {
    let clause = clauses.find(ClauseKind::Default)?;
    let present = matches!(&clause.argument, AccArgument::Name(word) if word.name == "present");
    Some(DefaultClause { present, span: clause.span })
}

fn queue(cx: &mut Cx, given: &ast::Expr) -> Option<Expr> {
    cx.attempt(|cx| {
        let queue = expr::integer(cx, given)?;
        let is_valid = queue.as_i64().is_none_or(|value| value >= LOWEST_QUEUE);
        ensure!(is_valid, given.span, "a queue cannot be negative, unless it is one of the `acc_async_` constants");
        Ok(queue)
    })
}

/// The argument of the `wait` clause or directive.
pub fn wait(cx: &mut Cx, argument: &AccArgument) -> Wait {
    let AccArgument::Wait { device, queues } = argument else { return Wait { device: None, queues: Vec::new() } };
    Wait {
        device: device.as_ref().and_then(|device| cx.attempt(|cx| expr::integer(cx, device))),
        queues: queues.iter().filter_map(|given| queue(cx, given)).collect(),
    }
}

pub fn queueing(cx: &mut Cx, clauses: &Clauses) -> Queueing {
    let queue = match (clauses.find(ClauseKind::Async), clauses.expr(ClauseKind::Async)) {
        (_, Some(given)) => queue(cx, given),
        (clause, None) => clause.map(|clause| Expr::index(ASYNC_NOVAL, clause.span)),
    };
    let waits = clauses.iter().filter(|clause| clause.kind == ClauseKind::Wait);
    Queueing { queue, waits: waits.map(|clause| wait(cx, &clause.argument)).collect() }
}
