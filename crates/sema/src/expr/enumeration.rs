//! Values of enum types and enumeration types (7.6), which work as their integers do.

use oxfort_source::Span;

use super::{check_scalar, convert};
use crate::call::Actual;
use crate::tree::{Arg, DerivedId, Enumeration, Expr, ExprKind, Program, Type};
use crate::{Cx, Result};

/// The integer that a value of [`Type::Enum`] is held as. Any other value comes back as it is.
pub fn ordinal(value: Expr) -> Expr {
    if matches!(value.ty, Type::Enum(_)) { retyped(value, Type::ORDINAL) } else { value }
}

pub(super) fn retyped(value: Expr, ty: Type) -> Expr {
    if value.as_constant().is_some() {
        return Expr { ty, ..value };
    }
    let (shape, span) = (value.shape.clone(), value.span);
    Expr { kind: ExprKind::Convert(Box::new(value)), ty, shape, len: None, span }
}

/// Whether at least one type is a [`Type::Enum`], and values of the two can be compared.
pub fn are_comparable(program: &Program, a: Type, b: Type) -> bool {
    let mixes = |a, b: Type| program.enumeration(a) == Some(Enumeration::Interoperable) && b.is_integer();
    (a == b && matches!(a, Type::Enum(_))) || mixes(a, b) || mixes(b, a)
}

/// `name(integer)`.
pub(super) fn constructor(cx: &Cx, id: DerivedId, actuals: Vec<Actual>, span: Span) -> Result<Expr> {
    let name = &cx.program[id].name;
    let Ok([Actual { keyword: None, value: Arg::Expr(value), .. }]) = <[_; 1]>::try_from(actuals) else {
        fail!(span, "the constructor of `{name}` takes one integer")
    };
    check_scalar(cx, &value, value.ty.is_integer() || value.ty == Type::Boz, "an integer")?;
    if let (Some(Enumeration::Counted(count)), Some(ordinal)) = (cx.program[id].enumeration, value.as_i64()) {
        ensure!((1..=count).contains(&ordinal), value.span, "the values of `{name}` are numbered from 1 to {count}");
    }
    Ok(Expr { span, ..retyped(convert(value, Type::ORDINAL)?, Type::Enum(id)) })
}
