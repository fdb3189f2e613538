//! The conversions of intrinsic assignment (10.2.1.3).

use oxfort_source::Span;

use super::{check_value, enumeration, require_constant};
use crate::constant::{Array, Constant, MAX_LENGTH};
use crate::tree::{Expr, ExprKind, Object, Program, Type};
use crate::{Cx, Result, check, lint};

/// Converts a value of intrinsic type, or a BOZ literal, to an intrinsic type that can take it.
#[inline]
pub fn convert(value: Expr, ty: Type) -> Result<Expr> {
    Ok(if value.ty == ty { value } else { converted(value, ty)? })
}

/// Like [`convert`], for the intrinsic procedures, whose errors are plain diagnostics.
pub fn converted(mut value: Expr, ty: Type) -> std::result::Result<Expr, oxfort_source::Diagnostic> {
    let Some((class, kind)) = ty.class().zip(ty.kind()).filter(|_| value.ty != ty) else { return Ok(value) };
    if let ExprKind::Constant(constant) = &mut value.kind {
        *constant = constant.convert(class, kind).map_err(|failure| error!(value.span, "{failure}"))?;
        return Ok(Expr { ty, ..value });
    }
    let (shape, len, span) = (value.shape.clone(), value.len, value.span);
    Ok(Expr { kind: ExprKind::Convert(Box::new(value)), ty, shape, len, span })
}

/// Cuts or pads a character value to the length `len`, a [`Type::INDEX`].
pub fn resize(mut value: Expr, len: Expr) -> Expr {
    let known = len.as_i64().map(|len| len.max(0));
    match (known, &mut value.kind) {
        (Some(_), _) if known == value.len => value,
        (Some(len), ExprKind::Constant(constant)) if len <= MAX_LENGTH => {
            *constant = constant.with_length(len as usize);
            Expr { len: known, ..value }
        }
        _ => {
            let (ty, shape, span) = (value.ty, value.shape.clone(), value.span);
            Expr { kind: ExprKind::Resize { value: Box::new(value), len: Box::new(len) }, ty, shape, len: known, span }
        }
    }
}

/// `(value)`: no longer a variable, and with lower bounds of one.
pub fn parenthesized(mut value: Expr, span: Span) -> Expr {
    match &mut value.kind {
        ExprKind::Constant(constant) => {
            if let Some(array) = constant.as_array().filter(|array| array.lower().iter().any(|&lower| lower != 1)) {
                *constant = array.clone().with_lower(vec![1; array.rank()]).into();
            }
            Expr { span, ..value }
        }
        _ => {
            let (ty, shape, len) = (value.ty, value.shape.clone(), value.len);
            Expr { kind: ExprKind::Paren(Box::new(value)), ty, shape, len, span }
        }
    }
}

/// Where no type is wanted, a Hollerith constant is a string.
#[inline]
pub fn without_hollerith(mut value: Expr) -> Expr {
    if value.ty == Type::Hollerith {
        value.ty = Type::Character(1);
    }
    value
}

/// Whether the standard has an intrinsic assignment between these types (table 10.8).
pub fn is_assignable(program: &Program, target: Type, value: Type) -> bool {
    (target.is_numeric() && value.is_numeric())
        || (target.is_intrinsic() && target.class() == value.class())
        || program.accepts(target, value)
}

/// Gives a value the type and kind `ty`, as assignment does. Its shape and length stay.
pub fn assigned(cx: &mut Cx, value: Expr, ty: Type) -> Result<Expr> {
    let span = value.span;
    match (value.ty, ty.class().zip(ty.kind()), value.as_constant().and_then(Constant::as_text)) {
        (Type::Boz, ..) if ty.is_integer() || ty.is_real() => return convert(value, ty),
        (Type::Hollerith, Some((class, kind)), Some(text)) if !ty.is_character() => {
            let bytes = text.with_length(class.size(kind));
            return Ok(Expr::constant(Constant::from_bytes(class, kind, bytes.bytes()), ty, span));
        }
        _ => {}
    }
    let value = without_hollerith(value);
    check_value(cx, &value)?;
    if value.ty != ty && enumeration::are_comparable(&cx.program, ty, value.ty) {
        let value = enumeration::ordinal(value);
        return if ty.is_integer() {
            convert(value, ty)
        } else {
            Ok(enumeration::retyped(convert(value, Type::ORDINAL)?, ty))
        };
    }
    if !is_assignable(&cx.program, ty, value.ty) {
        let (from, to) = (cx.program.type_name(value.ty), cx.program.type_name(ty));
        let is_extension = (ty.is_integer() && value.ty.is_logical()) || (ty.is_logical() && value.ty.is_integer());
        ensure!(is_extension && cx.options.edition.is_none(), span, "cannot convert {from} to {to}");
        cx.warn(span, format!("converting {from} to {to} is not standard"));
    }
    convert(value, ty)
}

/// A constant, with the type and any constant length of `object`. A scalar stays a scalar.
pub fn initial_value(cx: &mut Cx, value: Expr, object: &Object) -> Result<Expr> {
    lint::assignment(cx, &value, object.ty, object.constant_len());
    let value = assigned(cx, value, object.ty)?;
    require_constant(cx, &value)?;
    check::conforms(&object.array.shape(), &value, "the initial value")?;
    let fits = object.constant_len().is_none_or(|len| len <= MAX_LENGTH);
    ensure!(fits, value.span, "a string that has an initial value can have at most {MAX_LENGTH} characters");
    Ok(with_length_of(value, object))
}

pub(super) fn with_length_of(value: Expr, object: &Object) -> Expr {
    match object.constant_len() {
        Some(len) => {
            let len = Expr::index(len, value.span);
            resize(value, len)
        }
        None => value,
    }
}

/// A scalar, or an array of the right shape, as an array with the constant bounds of `object`.
pub(super) fn with_bounds_of(value: &Constant, object: &Object) -> Constant {
    let Some(bounds) = object.array.constant_bounds().filter(|bounds| !bounds.is_empty()) else { return value.clone() };
    let lower: Vec<_> = bounds.iter().map(|&(lower, _)| lower).collect();
    let shape = bounds.iter().map(|(lower, upper)| (upper - lower + 1).max(0) as usize).collect();
    match value.as_array() {
        Some(array) if array.lower() == lower => value.clone(),
        Some(array) => array.clone().with_lower(lower).into(),
        None => Array::filled(shape, value.clone()).with_lower(lower).into(),
    }
}
