//! Expressions whose types nothing depends on, under [`Options::names_only`](crate::Options::names_only).
//!
//! An operator or an intrinsic function leads to no other name and defines no argument, so only its operands are looked
//! at. An outline keeps what is left: the variable, if the expression is one, and the references to procedures in it.

use oxfort_source::Span;
use oxfort_syntax::ast::{self, ExprKind as E};

use super::{designator, reference};
use crate::tree::{Base, Designator, Expr, ExprKind, Part, Subscript, SymbolId, SymbolKind, Type};
use crate::{Cx, Result, names};

/// Its type and its shape mean nothing. An error in one operand does not hide the others.
pub fn outline(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let mut kept = Vec::new();
    match &source.kind {
        E::Apply { base, args } if let Some(array) = plainly_applied(cx, base, args)? => {
            args.iter().filter_map(ast::Arg::as_expr).for_each(|arg| gather(cx, arg, &mut kept));
            if cx.program[array].variable().is_some() {
                return Ok(variable(array, kept, source.span));
            }
        }
        E::Name(name) => {
            let symbol = names::object(cx, &ast::Ident { name: *name, span: source.span })?;
            return match cx.program[symbol].variable() {
                Some(_) => Ok(variable(symbol, kept, source.span)),
                None => designator::named(cx, symbol, source.span),
            };
        }
        E::Apply { .. } | E::Component { .. } | E::Coindex { .. } | E::Conditional { .. } => {
            return reference(cx, source);
        }
        _ => gather(cx, source, &mut kept),
    }
    Ok(Expr::scalar(ExprKind::Structure(kept), Type::INDEX, source.span))
}

fn variable(symbol: SymbolId, kept: Vec<Expr>, span: Span) -> Expr {
    let subscripts = (!kept.is_empty()).then(|| Part::Subscripts(kept.into_iter().map(Subscript::Index).collect()));
    let designator = Designator { base: Base::Symbol(symbol), parts: Vec::from_iter(subscripts) };
    Expr::scalar(ExprKind::Designator(designator), Type::INDEX, span)
}

fn gather(cx: &mut Cx, source: &ast::Expr, kept: &mut Vec<Expr>) {
    let outcome = match &source.kind {
        E::Integer { kind, .. } | E::Real { kind, .. } | E::Logical { kind, .. } | E::Character { kind, .. } => {
            return kind.iter().for_each(|kind| gather(cx, kind, kept));
        }
        E::Paren(operand) | E::Unary { operand, .. } => return gather(cx, operand, kept),
        E::Binary { lhs, rhs, .. } => return [lhs, rhs].into_iter().for_each(|operand| gather(cx, operand, kept)),
        E::Name(name) => names::object(cx, &ast::Ident { name: *name, span: source.span }).map(drop),
        E::Apply { base, args } if let Some(Some(_)) = cx.attempt(|cx| plainly_applied(cx, base, args)) => {
            return args.iter().filter_map(ast::Arg::as_expr).for_each(|arg| gather(cx, arg, kept));
        }
        _ => reference(cx, source).map(|whole| kept.push(whole)),
    };
    cx.report(outcome);
}

/// The array or the intrinsic function of `base(args)`, if the arguments are mere expressions.
fn plainly_applied(cx: &mut Cx, base: &ast::Expr, args: &[ast::Arg]) -> Result<Option<SymbolId>> {
    let is_plain = args.iter().all(|arg| arg.keyword.is_none() && arg.as_expr().is_some());
    let Some(name) = base.as_ident().filter(|_| is_plain) else { return Ok(None) };
    let symbol = names::applied(cx, &name, false)?;
    let is_array = cx.program[symbol].object().is_some_and(|object| !object.array.is_scalar());
    Ok((is_array || matches!(cx.program[symbol].kind, SymbolKind::Intrinsic(_))).then_some(symbol))
}
