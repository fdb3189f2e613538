//! Structure constructors (7.5.10).

use std::collections::VecDeque;

use oxfort_source::Span;
use oxfort_syntax::ast::{Ident, TypeParam};

use super::convert::{with_bounds_of, with_length_of};
use super::{assigned, null};
use crate::call::Actual;
use crate::constant::Constant;
use crate::tree::{Arg, ComponentRef, DerivedId, Expr, ExprKind, Mention, Named, Object, Type};
use crate::{Cx, Result, check};

/// The values that no component has taken yet.
struct Given {
    positional: VecDeque<Expr>,
    named: Vec<(Ident, Expr)>,
    span: Span,
}

pub fn construct(
    cx: &mut Cx,
    id: DerivedId,
    parameters: &[TypeParam],
    actuals: Vec<Actual>,
    span: Span,
) -> Result<Expr> {
    if cx.program[id].enumeration.is_some() {
        return super::enumeration::constructor(cx, id, actuals, span);
    }
    let (id, named) = super::parameters::constructed(cx, id, parameters, span)?;
    let name = cx.program[id].name;
    ensure!(!cx.program[id].is_abstract, span, "type `{name}` is abstract, so it has no structure constructor");
    let mut given = Given { positional: VecDeque::new(), named, span };
    for actual in actuals {
        let Arg::Expr(value) = actual.value else { fail!(actual.span, "this cannot be the value of a component") };
        match actual.keyword {
            Some(keyword) => {
                let components = || cx.program.lineage(id).flat_map(|id| &cx.program[id].components);
                if !components().any(|component| component.name == keyword.name) {
                    let error = error!(keyword.span, "type `{name}` has no component `{}`", keyword.name);
                    return Err(error.with_nearest(&keyword.name, components().map(|it| it.name.as_str())).into());
                }
                let is_visible = |owner: DerivedId| {
                    let mut own = cx.program[owner].components.iter().filter(|it| it.name == keyword.name);
                    own.any(|it| !it.is_private || cx.is_within(cx.program[owner].scope))
                };
                ensure!(
                    cx.program.lineage(id).any(is_visible),
                    value.span,
                    "the component `{}` is private",
                    keyword.name
                );
                cx.mention(Named::Member(id, keyword.name), Mention::Used, keyword.span);
                given.named.push((*keyword, value));
            }
            None => given.positional.push_back(value),
        }
    }
    let structure = build(cx, id, &mut given)?;
    if let Some(extra) = given.positional.front() {
        fail!(extra.span, "there are more values than type `{name}` has components");
    }
    if let Some((keyword, _)) = given.named.first() {
        fail!(keyword.span, "the component `{}` is given twice", keyword.name);
    }
    Ok(structure)
}

fn build(cx: &mut Cx, owner: DerivedId, given: &mut Given) -> Result<Expr> {
    let mut values = Vec::new();
    for index in 0..cx.program[owner].components.len() {
        let reference = ComponentRef { owner, index };
        let component = &cx.program[reference];
        let parent = cx.program[owner].parent.filter(|_| index == 0);
        // As in gfortran, a first value of the parent type stands for all the inherited components.
        let is_positional = !component.is_parameter()
            && given.positional.front().is_some_and(|next| {
                parent.is_none_or(|parent| next.ty.derived() == Some(parent) && !starts_with_itself(cx, parent))
            });
        let is_hidden = component.is_private && !cx.is_within(cx.program[owner].scope);
        let named = given.named.iter().position(|(keyword, _)| keyword.name == component.name && !is_hidden);
        let value = if is_positional { given.positional.pop_front() } else { named.map(|at| given.named.remove(at).1) };
        let (name, object) = (&component.name, component.declared());
        values.push(match (value, parent, &component.init) {
            (Some(value), ..) => {
                ensure!(!is_hidden, value.span, "the component `{name}` is private");
                let object = object.clone();
                component_value(cx, &object, value)?
            }
            (None, Some(parent), _) => build(cx, parent, given)?,
            (None, None, Some(init)) => Expr { span: given.span, ..init.clone() },
            (None, None, None) if object.is_allocatable() => null(object.ty, object.array.shape(), given.span),
            (None, None, None) => match object.ty {
                Type::Derived(id) if !object.is_pointer() && has_full_default(cx, id) => {
                    build(cx, id, &mut Given { positional: VecDeque::new(), named: Vec::new(), span: given.span })?
                }
                _ => fail!(given.span, "the component `{name}` has no value and no default"),
            },
        });
    }
    let constant = |(value, component): (&Expr, &crate::tree::Component)| match &value.kind {
        ExprKind::Null => Some(Constant::Null),
        ExprKind::Constant(value) if !component.object.is_indirect() => Some(with_bounds_of(value, &component.object)),
        _ => None,
    };
    let constants = values
        .iter()
        .zip(&cx.program[owner].components)
        .map(constant)
        .collect::<Option<_>>()
        .filter(|_| !cx.program.has_lengths(Type::Derived(owner)));
    let kind = constants.map_or(ExprKind::Structure(values), |values| ExprKind::Constant(Constant::Derived(values)));
    Ok(Expr::scalar(kind, Type::Derived(owner), given.span))
}

/// Whether the first component that a value can be given for is a pointer or allocatable that takes this very type.
fn starts_with_itself(cx: &Cx, id: DerivedId) -> bool {
    let own_first =
        |owner: DerivedId| cx.program[owner].components.get(usize::from(cx.program[owner].parent.is_some()));
    let first = cx.program.lineage(id).filter_map(own_first).last();
    first.is_some_and(|first| cx.program.accepts(first.object.ty, Type::Derived(id)))
}

fn has_full_default(cx: &Cx, id: DerivedId) -> bool {
    cx.program[id].components.iter().all(|component| {
        let object = &component.object;
        component.init.is_some()
            || object.is_allocatable()
            || matches!(object.ty, Type::Derived(inner) if !object.is_pointer() && has_full_default(cx, inner))
    })
}

fn component_value(cx: &mut Cx, object: &Object, value: Expr) -> Result<Expr> {
    let span = value.span;
    if object.is_pointer() {
        return check::pointer_target(cx, object, value);
    }
    if matches!(value.kind, ExprKind::Null) {
        ensure!(object.is_allocatable(), span, "`null()` can only be the value of a pointer or allocatable component");
        return check::pointer_target(cx, object, value);
    }
    let value = assigned(cx, value, object.ty)?;
    check::pure_copy(cx, &value)?;
    if object.is_allocatable() {
        let (wanted, found) = (object.rank(), value.rank());
        ensure!(wanted == found, span, "this value has rank {found}, but its allocatable component has rank {wanted}");
        return Ok(value);
    }
    check::conforms(&object.array.shape(), &value, "this value")?;
    Ok(with_length_of(value, object))
}
