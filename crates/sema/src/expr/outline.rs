//! Expressions whose types nothing depends on, under [`Options::names_only`](crate::Options::names_only).
//!
//! An operator or an intrinsic function leads to no other name and defines no argument, so only its operands are looked
//! at, and no tree is made.

use oxfort_syntax::ast::{self, ExprKind as E};

use super::reference;
use crate::tree::{Action, Expr, ExprKind, SymbolId, SymbolKind, Type};
use crate::{Cx, Result, access, names, salvage};

/// Resolves the names. `action` is done to the whole, if it is a variable. An error in one operand hides no other.
pub fn outline(cx: &mut Cx, source: &ast::Expr, action: Option<Action>) {
    let note = |cx: &mut Cx, base| action.into_iter().for_each(|it| access::note_base(cx, base, source.span, it));
    let earlier = cx.program.references.len();
    let outcome = match &source.kind {
        E::Integer { kind, .. } | E::Real { kind, .. } | E::Logical { kind, .. } | E::Character { kind, .. } => {
            return kind.iter().for_each(|kind| outline(cx, kind, None));
        }
        E::Paren(operand) | E::Unary { operand, .. } => return outline(cx, operand, None),
        E::Binary { lhs, rhs, .. } => return [lhs, rhs].into_iter().for_each(|operand| outline(cx, operand, None)),
        &E::Name(name) => names::object(cx, &ast::Ident { name, span: source.span }).map(|base| note(cx, base)),
        E::Apply { base, args } if let Some(Some(base)) = cx.attempt(|cx| plainly_applied(cx, base, args)) => {
            note(cx, base);
            return args.iter().filter_map(ast::Arg::as_expr).for_each(|arg| outline(cx, arg, None));
        }
        _ => reference(cx, source).map(|whole| action.into_iter().for_each(|it| access::note(cx, &whole, it))),
    };
    if cx.report(outcome).is_none() {
        salvage::expr(cx, source, earlier, action);
    }
}

/// The same, where the tree needs an expression. This one means nothing.
pub fn outlined(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    outline(cx, source, None);
    Ok(Expr::scalar(ExprKind::Null, Type::INDEX, source.span))
}

/// Whether the arguments are mere expressions.
pub fn are_plain(args: &[ast::Arg]) -> bool {
    args.iter().all(|arg| arg.keyword.is_none() && arg.as_expr().is_some())
}

/// The array or the intrinsic function of `base(args)`, if the arguments are plain.
fn plainly_applied(cx: &mut Cx, base: &ast::Expr, args: &[ast::Arg]) -> Result<Option<SymbolId>> {
    let Some(name) = base.as_ident().filter(|_| are_plain(args)) else { return Ok(None) };
    let symbol = names::applied(cx, &name, false)?;
    let is_array = cx.program[symbol].object().is_some_and(|object| !object.array.is_scalar());
    Ok((is_array || matches!(cx.program[symbol].kind, SymbolKind::Intrinsic(_))).then_some(symbol))
}
