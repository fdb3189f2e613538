//! Constraints on derived types and their components (7.5).

use oxfort_syntax::ast;

use super::{binding, first_broken, interoperable};
use crate::tree::{ArraySpec, Attrs, Component, DerivedId, Traits, Type};
use crate::{Cx, Result, decl};

pub fn derived(cx: &mut Cx, id: DerivedId, source: &ast::DerivedType) {
    let derived = &cx.program[id];
    let is_fixed = !derived.is_extensible();
    let deferred = derived.bindings.iter().any(|binding| binding.procedure.is_none());
    let has_coarray = |id: DerivedId| cx.program[id].traits.contains(Traits::COARRAY);
    let rules = [
        (derived.is_sequence && derived.is_bind_c, "cannot have both SEQUENCE and BIND(C)"),
        (is_fixed && derived.parent.is_some(), "extends a type, so it cannot have SEQUENCE or BIND(C)"),
        (is_fixed && derived.is_abstract, "is abstract, so it cannot have SEQUENCE or BIND(C)"),
        (
            derived.parent.is_some_and(|parent| has_coarray(id) && !has_coarray(parent)),
            "has a coarray component, so its parent needs one too",
        ),
        (deferred && !derived.is_abstract, "has a deferred binding, so it must be ABSTRACT"),
    ];
    cx.report(first_broken(source.name.span, &source.name.name, &rules));
    if let Some(span) = source.contains.filter(|_| is_fixed) {
        cx.diagnostics.error(span, "a type with SEQUENCE or BIND(C) cannot have CONTAINS");
        return;
    }
    if cx.program[id].is_bind_c {
        interoperable::derived(cx, id);
    }
    for index in usize::from(cx.program[id].parent.is_some())..cx.program[id].components.len() {
        if let Type::Procedure(interface) = cx.program[id].components[index].object.ty {
            decl::complete_interface(cx, interface);
        }
        cx.report(component(cx, id, &cx.program[id].components[index]));
    }
    binding::check(cx, id, source);
}

fn component(cx: &Cx, id: DerivedId, component: &Component) -> Result {
    let Component { name, span, object, .. } = component;
    let own_type = if let Type::Derived(own) = object.ty { Some(&cx.program[own]) } else { None };
    let is_array_pointer = object.is_pointer() && matches!(object.array, ArraySpec::Deferred(_));
    let is_loose = own_type.is_some_and(|own| own.is_extensible()) && !object.is_pointer();
    let is_inherited = cx.program[id].parent.is_some_and(|parent| decl::slot(cx, parent, name).is_some());
    let rules = [
        (
            own_type.is_some_and(|own| own.is_abstract),
            "cannot be of an abstract type, unless it is declared with CLASS",
        ),
        (cx.program[id].is_sequence && is_loose, "is in a SEQUENCE type, so its own type needs SEQUENCE too"),
        (object.has(Attrs::CONTIGUOUS) && !is_array_pointer, "is CONTIGUOUS, so it must be an array pointer"),
        (
            object.ty.derived().is_some_and(|own| cx.program[own].template.is_some()),
            "has a parameterised type, which must be defined before",
        ),
        (is_inherited, "is already the name of an inherited binding"),
    ];
    first_broken(*span, name, &rules)?;
    match (object.ty, component.pass) {
        (Type::Procedure(interface), Some(pass)) => binding::passed_object(cx, id, interface, pass, name, *span),
        _ => Ok(()),
    }
}
