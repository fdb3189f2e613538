//! Type specifiers (7.3.2) and character lengths (7.4.4.2).

use oxfort_source::Span;
use oxfort_syntax::ast::{self, KindSelector, ParamValue, TypeSpecKind};

use super::State;
use crate::constant::Class;
use crate::tree::{CharLen, DerivedId, Expr, Type};
use crate::{Cx, Result, expr, names};

/// The type in ALLOCATE, an array constructor or a type guard, whose length may be any integer expression.
pub fn type_spec(cx: &mut Cx, spec: &ast::TypeSpec) -> Result<(Type, Option<CharLen>)> {
    let ty = base_type(cx, spec, Need::Complete)?;
    Ok((ty, length(cx, ty, spec_length(spec), expr::index)?))
}

/// The type in an IMPLICIT statement.
pub fn declared_type(cx: &mut Cx, spec: &ast::TypeSpec) -> Result<(Type, Option<CharLen>)> {
    let ty = base_type(cx, spec, Need::Complete)?;
    let has_lengths = !cx.program.length_parameters(ty).is_empty();
    ensure!(!has_lengths, spec.span, "an implicit type with LEN parameters is not supported yet");
    Ok((ty, declared_length(cx, spec, ty, None)?))
}

/// How much of a derived type's definition a declaration needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// The definition must come first.
    Complete,
    /// The definition may come later, as for a pointer.
    Anywhere,
    /// It may also be the type that is being defined.
    Name,
}

/// The type and its kind.
pub fn base_type(cx: &mut Cx, spec: &ast::TypeSpec, need: Need) -> Result<Type> {
    let kinds = cx.options.kinds;
    match &spec.kind {
        TypeSpecKind::Integer(selector) => intrinsic(cx, Class::Integer, selector, kinds.integer, spec.span),
        TypeSpecKind::Real(selector) => intrinsic(cx, Class::Real, selector, kinds.real, spec.span),
        TypeSpecKind::Complex(selector) => intrinsic(cx, Class::Complex, selector, kinds.real, spec.span),
        TypeSpecKind::Logical(selector) => intrinsic(cx, Class::Logical, selector, kinds.integer, spec.span),
        TypeSpecKind::DoublePrecision => Ok(Type::Real(kinds.double)),
        TypeSpecKind::DoubleComplex => Ok(Type::Complex(kinds.double)),
        TypeSpecKind::Character { kind: None, .. } => Ok(Type::Character(1)),
        TypeSpecKind::Character { kind: Some(kind), .. } => with_kind(cx, Class::Character, kind),
        TypeSpecKind::Derived { name, params } => {
            let id = derived(cx, name, params, need)?;
            Ok(if cx.program[id].enumeration.is_some() { Type::Enum(id) } else { Type::Derived(id) })
        }
        TypeSpecKind::Class { name, params } => {
            let id = derived(cx, name, params, need)?;
            ensure!(
                cx.program[id].is_extensible(),
                spec.span,
                "CLASS needs an extensible type, and `{}` is not",
                name.name
            );
            Ok(Type::Class(id))
        }
        TypeSpecKind::Assumed => Ok(Type::Assumed),
        TypeSpecKind::Unlimited => Ok(Type::Unlimited),
        TypeSpecKind::TypeOf(source) => {
            let ty = data_reference(cx, source)?.ty;
            ensure!(!matches!(ty, Type::Unlimited | Type::Assumed), source.span, "TYPEOF needs a declared type");
            Ok(ty.declared())
        }
        TypeSpecKind::ClassOf(source) => match data_reference(cx, source)?.ty {
            Type::Derived(id) | Type::Class(id) if cx.program[id].is_extensible() => Ok(Type::Class(id)),
            Type::Unlimited => Ok(Type::Unlimited),
            _ => fail!(source.span, "CLASSOF needs an object of an extensible type"),
        },
    }
}

fn data_reference(cx: &mut Cx, source: &ast::Expr) -> Result<Expr> {
    let value = expr::analyze(cx, source)?;
    let is_object = source.base_ident().is_some() && (value.as_designator().is_some() || value.as_constant().is_some());
    ensure!(is_object && !value.ty.is_procedure(), source.span, "TYPEOF and CLASSOF need a data object");
    Ok(value)
}

fn intrinsic(cx: &mut Cx, class: Class, selector: &KindSelector, default: u8, span: Span) -> Result<Type> {
    match selector {
        KindSelector::Default => Ok(Type::intrinsic(class, default)),
        KindSelector::Kind(kind) => with_kind(cx, class, kind),
        KindSelector::Bytes(bytes) => {
            let parts = if class == Class::Complex { 2 } else { 1 };
            ensure!(bytes % parts == 0 && class.is_valid_kind(bytes / parts), span, "there is no type {class}*{bytes}");
            Ok(Type::intrinsic(class, cx.options.promoted(class, (bytes / parts) as u8)))
        }
    }
}

fn with_kind(cx: &mut Cx, class: Class, source: &ast::Expr) -> Result<Type> {
    let kind = expr::constant_integer(cx, source)?;
    if !class.is_valid_kind(kind) {
        let kinds: Vec<_> = class.kinds().iter().map(u8::to_string).collect();
        let error = error!(source.span, "{kind} is not a kind of type {class}");
        return Err(error.with_note(format!("the kinds are {}", kinds.join(", "))).into());
    }
    Ok(Type::intrinsic(class, cx.options.promoted(class, kind as u8)))
}

fn derived(cx: &mut Cx, name: &ast::Ident, params: &[ast::TypeParam], need: Need) -> Result<DerivedId> {
    let (symbol, id) = names::find_derived(cx, name)?;
    if need == Need::Complete {
        super::check_order(cx, symbol, name)?;
    }
    if need != Need::Name || !params.is_empty() || cx.drafts.has_parameters(symbol) {
        ensure!(
            cx.drafts.facts[symbol].state != State::Resolving,
            name.span,
            "type `{}` cannot hold itself, except through a pointer or an allocatable",
            name.name
        );
        super::resolve(cx, symbol)?;
    }
    let id = super::instance(cx, id, params, name.span)?;
    let is_open = need != Need::Name && cx.drafts.open_instances.contains(&id);
    ensure!(!is_open, name.span, "type `{}` cannot hold itself, except through a pointer or an allocatable", name.name);
    Ok(id)
}

/// The parameters after the name of a derived type.
pub fn spec_parameters(spec: &ast::TypeSpec) -> &[ast::TypeParam] {
    match &spec.kind {
        TypeSpecKind::Derived { params, .. } | TypeSpecKind::Class { params, .. } => params,
        _ => &[],
    }
}

/// The LEN parameters that a declaration gives.
pub fn declared_lengths(cx: &mut Cx, spec: &ast::TypeSpec, ty: Type) -> Result<Vec<CharLen>> {
    if let TypeSpecKind::TypeOf(source) | TypeSpecKind::ClassOf(source) = &spec.kind {
        let model = data_reference(cx, source)?;
        let length = |position| {
            if cx.program.declaration(&model).and_then(|it| it.lengths.get(position)) == Some(&CharLen::Deferred) {
                return Ok(CharLen::Deferred);
            }
            let value = expr::convert(expr::length_inquiry(cx, &model, position, spec.span)?, Type::INDEX)?;
            Ok(value.as_i64().map_or_else(|| CharLen::Expr(Box::new(value)), CharLen::Constant))
        };
        return (0..cx.program.length_parameters(ty).len()).map(length).collect();
    }
    super::lengths(cx, ty, spec_parameters(spec), spec.span, expr::specification)
}

fn spec_length(spec: &ast::TypeSpec) -> Option<&ParamValue> {
    match &spec.kind {
        TypeSpecKind::Character { length, .. } => length.as_ref(),
        _ => None,
    }
}

/// The length that a declaration gives, where `own` is the one after the entity's name.
pub fn declared_length(
    cx: &mut Cx,
    spec: &ast::TypeSpec,
    ty: Type,
    own: Option<&ParamValue>,
) -> Result<Option<CharLen>> {
    if let (TypeSpecKind::TypeOf(source), None, true) = (&spec.kind, own, ty.is_character()) {
        let value = data_reference(cx, source)?;
        if cx.program.declaration(&value).is_some_and(|object| object.has_deferred_len()) {
            return Ok(Some(CharLen::Deferred));
        }
        let actuals = vec![value.into()];
        let len =
            crate::intrinsics::function(cx.intrinsics(), crate::intrinsics::Intrinsic::Len, actuals, source.span)?;
        return Ok(Some(evaluated(expr::convert(len, Type::INDEX)?)));
    }
    length(cx, ty, own.or(spec_length(spec)), expr::specification)
}

pub fn length(
    cx: &mut Cx,
    ty: Type,
    source: Option<&ParamValue>,
    analyze: fn(&mut Cx, &ast::Expr) -> Result<Expr>,
) -> Result<Option<CharLen>> {
    Ok(Some(match source {
        _ if !ty.is_character() => return Ok(None),
        None => CharLen::Constant(1),
        Some(ParamValue::Assumed) => CharLen::Assumed,
        Some(ParamValue::Deferred) => CharLen::Deferred,
        Some(ParamValue::Expr(len)) => evaluated(analyze(cx, len)?),
    }))
}

fn evaluated(len: Expr) -> CharLen {
    len.as_i64().map_or_else(|| CharLen::Expr(Box::new(len)), |len| CharLen::Constant(len.max(0)))
}
