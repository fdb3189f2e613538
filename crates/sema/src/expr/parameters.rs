//! Parameterised derived types in expressions: inquiries (9.4.5) and structure constructors.

use oxfort_source::Span;
use oxfort_syntax::ast::{self, ArgValue, Ident, ParamValue};

use super::{convert, parenthesized};
use crate::intrinsics::{self, Actual, Intrinsic};
use crate::tree::{CharLen, DerivedId, Expr, Part, Type};
use crate::{Cx, Result, decl, names};

/// `object%name`, if the name is that of a type parameter.
pub(super) fn inquiry(cx: &mut Cx, object: &Expr, name: &Ident, span: Span) -> Result<Option<Expr>> {
    let Some(instance) = object.ty.derived().and_then(|id| cx.program[id].instance.as_ref()) else { return Ok(None) };
    if let Some((_, value)) = instance.kinds.iter().find(|(kind, _)| *kind == name.name) {
        return Ok(Some(Expr { span, ..value.clone() }));
    }
    let Some(position) = instance.lengths.iter().position(|&length| cx.program[length].name == name.name) else {
        return Ok(None);
    };
    let ty = cx.program.object(instance.lengths[position]).ty;
    if let Some(value) = declared_lengths(cx, object).get(position).and_then(CharLen::constant) {
        return convert(Expr::index(value, span), ty).map(Some);
    }
    let super::Member::Component(path) = super::member(cx, object, name)? else { return Ok(None) };
    let stored = Expr { shape: object.shape.clone(), ..super::component(cx, object.clone(), &path, span) };
    if stored.is_scalar() {
        return Ok(Some(parenthesized(stored, span)));
    }
    // Every element has the same value.
    let actuals = vec![Actual { keyword: None, value: stored }];
    Ok(Some(intrinsics::function(cx.intrinsics(), Intrinsic::Maxval, actuals, span)?))
}

/// What the declaration of a designator's last name says of its LEN parameters.
pub fn declared_lengths<'c>(cx: &'c Cx, object: &'c Expr) -> &'c [CharLen] {
    let Some(designator) = object.as_designator() else { return &[] };
    let component = designator.parts.iter().rev().find_map(|part| match part {
        Part::Component(component) => Some(&cx.program[*component].object),
        _ => None,
    });
    component.or_else(|| cx.program[designator.symbol()?].object()).map_or(&[], |declared| &declared.lengths)
}

/// The template and the parameters, if `base` is `name(parameters)` before the values of a structure constructor.
pub(super) fn constructor_type(cx: &mut Cx, base: &ast::Expr) -> Result<Option<(DerivedId, Vec<ast::TypeParam>)>> {
    let ast::ExprKind::Apply { base: name, args } = &base.kind else { return Ok(None) };
    let found =
        name.as_ident().and_then(|ident| names::search::find(cx, &ident).ok().flatten().map(|symbol| (symbol, ident)));
    let Some((_, ident)) = found.filter(|(symbol, _)| cx.program[*symbol].object().is_none()) else { return Ok(None) };
    let Some(id) = names::derived(cx, &ident).ok().filter(|&id| cx.program[id].template.is_some()) else {
        return Ok(None);
    };
    let parameter = |arg: &ast::Arg| match &arg.value {
        ArgValue::Expr(value) => Ok(ast::TypeParam {
            keyword: arg.keyword.clone(),
            value: ParamValue::Expr(Box::new(value.clone())),
            span: arg.span,
        }),
        _ => fail!(arg.span, "a type parameter in a structure constructor must be an expression"),
    };
    Ok(Some((id, args.iter().map(parameter).collect::<Result<_>>()?)))
}

/// The type that a structure constructor makes, and the values of the components that hold its LEN parameters.
pub(super) fn constructed(
    cx: &mut Cx,
    id: DerivedId,
    given: &[ast::TypeParam],
    span: Span,
) -> Result<(DerivedId, Vec<(Ident, Expr)>)> {
    let id = decl::instance(cx, id, given, span)?;
    let values = length_values(decl::lengths(cx, Type::Derived(id), given, span, super::index)?, span)?;
    let names =
        cx.program.length_parameters(Type::Derived(id)).into_iter().map(|it| Ident { name: it.name.clone(), span });
    Ok((id, names.zip(values).collect()))
}

/// LEN parameters that must all have a value.
pub fn length_values(lengths: Vec<CharLen>, span: Span) -> Result<Vec<Expr>> {
    let value = |length| match length {
        CharLen::Constant(value) => Ok(Expr::index(value, span)),
        CharLen::Expr(value) => Ok(*value),
        CharLen::Deferred => fail!(span, "each LEN parameter needs a value here, not `:`"),
        CharLen::Assumed => fail!(span, "allocating with an assumed LEN parameter is not supported yet"),
    };
    lengths.into_iter().map(value).collect()
}
