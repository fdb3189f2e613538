//! Type specifiers.

use super::cursor::{Cursor, Parsed, fail};
use super::expr::{designator, expr};
use super::literal::digits;
use crate::ast::{Expr, ExprKind, Ident, KindSelector, ParamValue, TypeParam, TypeSpec, TypeSpecKind};

/// Where a type specifier stands, as far as that changes how it is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Declaration,
    /// In IMPLICIT, where the last parentheses hold the letters.
    Implicit,
}

/// The type of a declaration, if one comes next.
pub(super) fn declaration_type(c: &mut Cursor, place: Place) -> Parsed<Option<TypeSpec>> {
    let start = c.position();
    let kind = if let Some(kind) = intrinsic_type(c, place)? {
        kind
    } else if c.keyword("type(") {
        c.parenthesized(|c| if c.eat("*") { Ok(TypeSpecKind::Assumed) } else { Ok(type_spec(c)?.kind) })?
    } else if c.keyword("class(") {
        c.parenthesized(|c| {
            if c.eat("*") {
                return Ok(TypeSpecKind::Unlimited);
            }
            derived_type(c).map(|(name, params)| TypeSpecKind::Class { name, params })
        })?
    } else if c.keyword("typeof(") {
        TypeSpecKind::TypeOf(Box::new(c.parenthesized(designator)?))
    } else if c.keyword("classof(") {
        TypeSpecKind::ClassOf(Box::new(c.parenthesized(designator)?))
    } else {
        return Ok(None);
    };
    Ok(Some(TypeSpec { kind, span: c.span_from(start) }))
}

/// An intrinsic type, or the bare name of a derived one.
pub(super) fn type_spec(c: &mut Cursor) -> Parsed<TypeSpec> {
    let start = c.position();
    let mut intrinsic = *c;
    let kind = match intrinsic_type(&mut intrinsic, Place::Declaration)? {
        // `byte` is GNU's, so a program may have a type of that name; and in fixed form `real_t` begins like `real`.
        Some(kind) if !c.at("byte") && !crate::text::is_name_byte(intrinsic.peek()) => {
            *c = intrinsic;
            kind
        }
        _ => derived_type(c).map(|(name, params)| TypeSpecKind::Derived { name, params })?,
    };
    Ok(TypeSpec { kind, span: c.span_from(start) })
}

/// Takes `type ::`, if that comes next.
pub(super) fn leading_type_spec(c: &mut Cursor) -> Parsed<Option<TypeSpec>> {
    let present = c.ahead(|c| {
        if !c.skip_name() {
            return false;
        }
        c.skip_name();
        if c.eat("*") {
            c.advance(c.digit_count());
        }
        c.skip_parentheses();
        c.at("::")
    });
    c.parse_if(present, |c| {
        let ty = type_spec(c)?;
        c.expect("::").map(|()| ty)
    })
}

fn derived_type(c: &mut Cursor) -> Parsed<(Ident, Vec<TypeParam>)> {
    let name = c.name()?;
    Ok((name, c.parse_if(c.at("("), |c| c.tuple(type_param))?.unwrap_or_default()))
}

fn type_param(c: &mut Cursor) -> Parsed<TypeParam> {
    let start = c.position();
    let keyword = c.name_before("=");
    Ok(TypeParam { keyword, value: param_value(c)?, span: c.span_from(start) })
}

fn param_value(c: &mut Cursor) -> Parsed<ParamValue> {
    if c.eat("*") {
        Ok(ParamValue::Assumed)
    } else if c.eat(":") {
        Ok(ParamValue::Deferred)
    } else {
        Ok(ParamValue::Expr(Box::new(expr(c)?)))
    }
}

/// What follows the `*` of a character length.
pub(super) fn star_length(c: &mut Cursor) -> Parsed<ParamValue> {
    if c.at("(") { c.parenthesized(param_value) } else { Ok(ParamValue::Expr(Box::new(digits(c)?))) }
}

fn intrinsic_type(c: &mut Cursor, place: Place) -> Parsed<Option<TypeSpecKind>> {
    type Numeric = fn(KindSelector) -> TypeSpecKind;
    let numeric: [(&str, Numeric); 4] = [
        ("integer", TypeSpecKind::Integer),
        ("real", TypeSpecKind::Real),
        ("logical", TypeSpecKind::Logical),
        ("complex", TypeSpecKind::Complex),
    ];
    let has_selector = |c: &Cursor| c.at("(") && (place != Place::Implicit || c.ahead(|c| c.skip_item() && c.at("(")));
    if let Some(numeric) = c.one_of(&numeric) {
        let selector = if c.eat("*") {
            KindSelector::Bytes(size_in_bytes(c)?)
        } else if has_selector(c) {
            KindSelector::Kind(Box::new(c.parenthesized(kind_value)?))
        } else {
            KindSelector::Default
        };
        return Ok(Some(numeric(selector)));
    }
    if c.keyword("character") {
        if has_selector(c) {
            return character_selector(c).map(Some);
        }
        return Ok(Some(TypeSpecKind::Character { length: c.after("*", star_length)?, kind: None }));
    }
    Ok(c.one_of(&[
        ("double precision", TypeSpecKind::DoublePrecision),
        ("double complex", TypeSpecKind::DoubleComplex),
        ("byte", TypeSpecKind::Integer(KindSelector::Bytes(1))),
    ]))
}

/// What follows the `*` of `real*8`.
fn size_in_bytes(c: &mut Cursor) -> Parsed<u32> {
    let size = digits(c)?;
    match &size.kind {
        ExprKind::Integer { digits, .. } if let Ok(bytes @ 1..=99_999) = digits.parse() => Ok(bytes),
        _ => fail(size.span, "no type has this size"),
    }
}

fn kind_value(c: &mut Cursor) -> Parsed<Expr> {
    match c.name_before("=") {
        Some(keyword) if keyword.name != "kind" => fail(keyword.span, "the only parameter of this type is `kind`"),
        _ => expr(c),
    }
}

fn character_selector(c: &mut Cursor) -> Parsed<TypeSpecKind> {
    let (mut length, mut kind, mut after_keyword) = (None, None, false);
    for (index, param) in c.tuple(type_param)?.into_iter().enumerate() {
        let positional = ["len", "kind"].get(index).copied().filter(|_| !after_keyword);
        after_keyword |= param.keyword.is_some();
        match (param.keyword.as_ref().map(|keyword| keyword.name.as_str()).or(positional), param.value) {
            (Some("len"), value) if length.is_none() => length = Some(value),
            (Some("kind"), ParamValue::Expr(value)) if kind.is_none() => kind = Some(value),
            _ => return fail(param.span, "CHARACTER takes one `len` and one constant `kind`"),
        }
    }
    Ok(TypeSpecKind::Character { length, kind })
}
