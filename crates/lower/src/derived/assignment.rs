//! Intrinsic assignment of a type whose components have type-bound defined assignment (10.2.1.3).

use oxfort_ir::{Expr, Order, Param};
use oxfort_sema::tree::{Component, DerivedId, Program, Traits, Type};

use super::table::{self, Table};
use super::{Finalize, generate, initialize_like, reference};
use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::value::Value;
use crate::view::View;
use crate::{assign, call, memory};

/// The slot of the binding that assigns a component.
fn binding_for(program: &Program, component: &Component) -> Option<(DerivedId, usize)> {
    let id = component.object.ty.derived().filter(|_| !component.object.is_pointer())?;
    let slot = program[id].assignment?;
    (component.object.rank() == 0 || program[program[id].bindings[slot].interface].is_elemental).then_some((id, slot))
}

/// Whether any component, however deep, is assigned by a defined assignment.
pub fn has_defined_assignment(program: &Program, ty: Type) -> bool {
    let (mut pending, mut seen) = (Vec::from_iter(ty.derived()), Vec::new());
    while let Some(id) = pending.pop() {
        for component in program[id].components.iter().filter(|component| !component.object.is_pointer()) {
            if binding_for(program, component).is_some() {
                return true;
            }
            if let Some(inner) = component.object.ty.derived().filter(|inner| !seen.contains(inner)) {
                seen.push(inner);
                pending.push(inner);
            }
        }
    }
    false
}

/// Assigns `source` to `target`, which it does not overlap, component by component.
pub fn assign_components(cx: &mut Cx, target: &View, source: &View) {
    if is_finalizable(cx, target) {
        super::destroy(cx, target, &Finalize::YES);
        if cx.program.traits(target.ty()).contains(Traits::LENGTHS) {
            super::initialize(cx, target);
        }
    }
    assign_finalized(cx, target, source);
}

fn is_finalizable(cx: &Cx, object: &View) -> bool {
    cx.program.traits(object.ty()).contains(Traits::FINAL)
}

/// The variable is finalised once, as a whole (7.5.6.3), so its components are not finalised again.
fn assign_finalized(cx: &mut Cx, target: &View, source: &View) {
    let id = target.ty().derived().expect("the type is derived");
    let routine = generate(cx, id, "assign", |cx, target| {
        let param = reference(cx);
        let source = View::scalar(target.element.clone(), param.into());
        for component in &cx.program[id].components {
            cx.nested(|cx| assign_component(cx, component, target, &source));
        }
        vec![Param::Reference(param)]
    });
    cx.for_each(&target.extents(), Order::Sequential, |cx, at| {
        cx.ir.call(&routine, vec![target.at(at).address(), source.at(at).address()]);
    });
}

fn assign_component(cx: &mut Cx, component: &Component, target: &View, source: &View) {
    match (designator::component(cx, target, component), designator::component(cx, source, component)) {
        (Entity::Holder(to), Entity::Holder(from)) if !to.is_allocatable => to.copy_from(cx, &from),
        (Entity::Holder(to), Entity::Holder(from)) => {
            to.deallocate(cx);
            cx.when(from.exists(), |cx| {
                let source = from.view(cx);
                let is_defined = binding_for(cx.program, component).is_some()
                    || (has_defined_assignment(cx.program, to.ty) && !to.ty.is_polymorphic());
                let storage = memory::allocate(cx, source.element.clone(), source.dims.clone());
                to.associate(cx, &storage);
                if is_defined {
                    initialize_like(cx, &storage, &Value::load(source.clone()));
                    assign_data(cx, component, &storage, &source);
                } else {
                    assign::construct(cx, &storage, &Value::load(source));
                }
            });
        }
        (to, from) => {
            let (to, from) = (to.view(cx), from.view(cx));
            assign_data(cx, component, &to, &from);
        }
    }
}

fn assign_data(cx: &mut Cx, component: &Component, target: &View, source: &View) {
    match binding_for(cx.program, component) {
        Some((id, slot)) => {
            let interface = cx.program[id].bindings[slot].interface;
            let callee: Expr = Table(table::of_element(cx, &target.element)).binding(slot);
            cx.for_each(&target.extents(), Order::Sequential, |cx, at| {
                call::indirect_with_views(cx, callee, interface, &[target.at(at), source.at(at)]);
            });
        }
        None if has_defined_assignment(cx.program, target.ty()) => assign_finalized(cx, target, source),
        None if is_finalizable(cx, target) => {
            super::destroy(cx, target, &Finalize::NO);
            assign::construct(cx, target, &Value::load(source.clone()));
        }
        None => assign::to_view(cx, target, &Value::load(source.clone())),
    }
}
