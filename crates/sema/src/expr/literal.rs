//! Literal constants (7.4).

use oxfort_source::Span;
use oxfort_syntax::ast;

use super::{constant_integer, convert, evaluated};
use crate::constant::{Class, Constant, Text};
use crate::intrinsics::{self, Actual, Intrinsic, common_type};
use crate::tree::{Expr, ExprKind, Type};
use crate::{Cx, Result};

fn kind_parameter(cx: &mut Cx, source: Option<&ast::Expr>, class: Class, default: u8) -> Result<u8> {
    let Some(source) = source else { return Ok(default) };
    let kind = constant_integer(cx, source)?;
    ensure!(class.is_valid_kind(kind), source.span, "there is no {class} kind {kind}");
    Ok(cx.options.promoted(class, kind as u8))
}

fn scalar(value: Constant, ty: Type, span: Span) -> Expr {
    Expr::scalar(ExprKind::Constant(value), ty, span)
}

pub fn integer(cx: &mut Cx, digits: &str, kind: Option<&ast::Expr>, span: Span) -> Result<Expr> {
    let kind = kind_parameter(cx, kind, Class::Integer, cx.options.kinds.integer)?;
    let Ok(value) = Constant::parse_integer(digits, kind) else {
        let error = error!(span, "this integer is too big for integer({kind})");
        return Err(if kind < 8 { error.with_help("give it a kind, as in `_8`") } else { error }.into());
    };
    Ok(scalar(value, Type::Integer(kind), span))
}

pub fn real(cx: &mut Cx, text: &str, kind: Option<&ast::Expr>, span: Span) -> Result<Expr> {
    let kinds = cx.options.kinds;
    let by_letter = if text.contains('d') { Some(kinds.double) } else { text.contains('q').then_some(16) };
    ensure!(by_letter.is_none() || kind.is_none(), span, "a real literal with a kind must have the exponent letter E");
    let kind = kind_parameter(cx, kind, Class::Real, by_letter.unwrap_or(kinds.real))?;
    Ok(scalar(evaluated(Constant::parse_real(text, kind), span)?, Type::Real(kind), span))
}

pub fn complex(cx: &mut Cx, re: &ast::Expr, im: &ast::Expr, span: Span) -> Result<Expr> {
    let mut part = |source: &ast::Expr| {
        let value = super::value(cx, source)?;
        super::check_scalar(cx, &value, value.ty.is_integer() || value.ty.is_real(), "an integer or real")?;
        if value.as_constant().is_none() {
            let error = error!(source.span, "the parts of a complex literal must be constants");
            return Err(error.with_help("use `cmplx`").into());
        }
        Result::Ok(value)
    };
    let parts = [part(re)?, part(im)?];
    let ty = Some(common_type(parts[0].ty, parts[1].ty)).filter(|ty| ty.is_real()).unwrap_or(cx.default_real());
    let actual = |part| Ok(Actual { keyword: None, value: convert(part, ty)? });
    let actuals = parts.into_iter().map(actual).collect::<Result<_>>()?;
    Ok(intrinsics::function(cx.intrinsics(), Intrinsic::Complex, actuals, span)?)
}

pub fn character(
    cx: &mut Cx,
    bytes: &[u8],
    escapes: &[(usize, u32)],
    kind: Option<&ast::Expr>,
    span: Span,
) -> Result<Expr> {
    let kind = kind_parameter(cx, kind, Class::Character, 1)?;
    let fits = kind > 1 || escapes.iter().all(|&(_, code)| code <= 0xff);
    ensure!(fits, span, "an escape above `\\xff` needs a literal of kind 4");
    let text = if kind == 1 { Text::from_bytes(bytes) } else { Text::new(kind, wide_codes(bytes, escapes)) };
    Ok(Expr::constant(Constant::Character(text), Type::Character(kind), span))
}

/// The characters of a literal that is in UTF-8, or else in Latin-1.
fn wide_codes(bytes: &[u8], escapes: &[(usize, u32)]) -> Vec<u32> {
    let (mut codes, mut start) = (Vec::new(), 0);
    for (end, code) in escapes.iter().map(|&(end, code)| (end, Some(code))).chain([(bytes.len(), None)]) {
        match str::from_utf8(&bytes[start..end]) {
            Ok(decoded) => codes.extend(decoded.chars().map(u32::from)),
            Err(_) => codes.extend(bytes[start..end].iter().map(|&byte| u32::from(byte))),
        }
        codes.extend(code);
        start = end + 1;
    }
    codes
}

pub fn logical(cx: &mut Cx, value: bool, kind: Option<&ast::Expr>, span: Span) -> Result<Expr> {
    let kind = kind_parameter(cx, kind, Class::Logical, cx.options.kinds.integer)?;
    Ok(scalar(Constant::logical(value, kind), Type::Logical(kind), span))
}

pub fn boz(digits: &str, radix: u32, span: Span) -> Result<Expr> {
    let Ok(bits) = Constant::parse_boz(digits, radix) else { fail!(span, "a BOZ literal can have at most 128 bits") };
    Ok(scalar(bits, Type::Boz, span))
}

pub fn hollerith(text: &[u8], span: Span) -> Expr {
    Expr::constant(Constant::string(text), Type::Hollerith, span)
}
