//! Finalisation (7.5.6.2) and the release of allocatable components.

use oxfort_ir::{self as ir, Case, Expr, Order, Param, Stmt};
use oxfort_sema::tree::{ArraySpec, DerivedId, MAX_RANK, Program, SymbolId, Traits, Type};

use super::table::{Routine, Table};
use super::{call_for_each, generate};
use crate::call;
use crate::call::direct;
use crate::context::Cx;
use crate::descriptor::{Descriptor, Spacing};
use crate::designator::{self, Entity};
use crate::element::Element;
use crate::view::View;

/// Whether final subroutines are called, as an `I32`. They are not for the compiler's own copies.
pub struct Finalize(Expr);

impl Finalize {
    pub const NO: Finalize = Finalize(Expr::Int(ir::Type::I32, 0));
    pub const YES: Finalize = Finalize(Expr::Int(ir::Type::I32, 1));
}

/// Besides the values of [`Finalize`], a type's routine takes this: the object is an element of an array that is being
/// finalised, so only elemental final subroutines apply to it.
const AS_ELEMENT: i32 = 2;

pub fn needs_destruction(program: &Program, ty: Type) -> bool {
    ty.is_polymorphic() || program.traits(ty).intersects(Traits::ALLOCATABLE | Traits::FINAL)
}

/// Whether destroying an object of this type can call a final subroutine.
pub fn may_finalize(program: &Program, ty: Type) -> bool {
    let (mut pending, mut seen) = (vec![ty], Vec::new());
    while let Some(ty) = pending.pop() {
        if ty.is_polymorphic() || program.traits(ty).contains(Traits::FINAL) {
            return true;
        }
        if let Some(id) = ty.derived().filter(|id| !seen.contains(id)) {
            seen.push(id);
            let objects = program[id].components.iter().map(|component| &component.object);
            pending.extend(objects.filter(|object| !object.is_pointer()).map(|object| object.ty));
        }
    }
    false
}

/// Finalises an object and deallocates its allocatable components.
pub fn destroy(cx: &mut Cx, view: &View, finalize: &Finalize) {
    if !needs_destruction(cx.program, view.ty()) {
        return;
    }
    if view.rank() == 0 {
        return call_for_each(cx, view, Routine::Destroy, Some(finalize.0.clone()));
    }
    let mode = finalize.0.clone() * Expr::i32(AS_ELEMENT);
    let by_element = |cx: &mut Cx| call_for_each(cx, view, Routine::Destroy, Some(mode));
    let wanted = finalize.0.clone().differs(Expr::i32(0));
    match (&view.element.table, view.ty().derived()) {
        (Some(table), _) => {
            let callee = Table(table.clone()).routine(Routine::DestroyArray);
            let whole = |cx: &mut Cx| {
                let descriptor = Descriptor::of(&mut cx.ir, view).0.address();
                direct::at(&mut cx.ir, callee.clone(), vec![descriptor]);
            };
            cx.if_else(wanted & !callee.clone().is_null(), whole, by_element);
        }
        (None, Some(id)) if is_finalized_whole(cx.program, id, view.rank()) => {
            cx.if_else(wanted, |cx| destroy_array(cx, id, view), by_element);
        }
        _ => by_element(cx),
    }
}

/// The type's own final subroutine that is not elemental and takes this rank.
fn final_of_rank(program: &Program, id: DerivedId, rank: usize) -> Option<SymbolId> {
    program[id].finals.iter().copied().find(|&symbol| {
        let Some(interface) = program[symbol].interface().map(|interface| &program[interface]) else { return false };
        let dummy = interface.dummies.iter().flatten().next().map(|&dummy| &program.object(dummy).array);
        !interface.is_elemental && dummy.is_some_and(|array| *array == ArraySpec::AssumedRank || array.rank() == rank)
    })
}

fn elemental_final(program: &Program, id: DerivedId) -> Option<SymbolId> {
    let is_elemental = |&symbol: &SymbolId| program[symbol].interface().is_some_and(|id| program[id].is_elemental);
    program[id].finals.iter().copied().find(is_elemental)
}

/// Whether finalising an array differs from finalising one element after another. Even an elemental final subroutine
/// is called for all elements before any of their parts is finalised.
fn is_finalized_whole(program: &Program, id: DerivedId, rank: usize) -> bool {
    let has_final_part = |id: DerivedId| {
        let mut parts = program[id].components.iter().map(|component| &component.object);
        parts.any(|part| !part.is_pointer() && may_finalize(program, part.ty))
    };
    program.lineage(id).any(|id| {
        final_of_rank(program, id, rank).is_some() || (elemental_final(program, id).is_some() && has_final_part(id))
    })
}

/// Calls the type's own final subroutine for `view`, if it has one.
fn call_final(cx: &mut Cx, id: DerivedId, view: &View) {
    if let Some(symbol) = final_of_rank(cx.program, id, view.rank()) {
        call::with_views(cx, symbol, std::slice::from_ref(view));
    } else if let Some(symbol) = elemental_final(cx.program, id) {
        cx.for_each(&view.extents(), Order::Sequential, |cx, at| call::with_views(cx, symbol, &[view.at(at)]));
    }
}

/// Every component but the parent.
fn destroy_components(cx: &mut Cx, id: DerivedId, object: &View, finalize: &Finalize) {
    let derived = &cx.program[id];
    for component in derived.components.iter().skip(derived.parent.is_some().into()) {
        match designator::component(cx, object, component) {
            Entity::Holder(holder) if holder.is_allocatable => {
                cx.when(holder.exists(), |cx| holder.release(cx, finalize))
            }
            Entity::View(view) => destroy(cx, &view, finalize),
            _ => {}
        }
    }
}

fn parent_part(cx: &Cx, id: DerivedId, view: &View) -> Option<View> {
    Some(view.clone().retyped(Element::of(cx.program, Type::Derived(cx.program[id].parent?), None)))
}

fn destroy_array(cx: &mut Cx, id: DerivedId, view: &View) {
    cx.nested(|cx| call_final(cx, id, view));
    cx.for_each(&view.extents(), Order::Sequential, |cx, at| destroy_components(cx, id, &view.at(at), &Finalize::YES));
    if let Some(parent) = parent_part(cx, id, view) {
        destroy(cx, &parent, &Finalize::YES);
    }
}

/// `destroy(address, mode)`.
pub(super) fn scalar_routine(cx: &mut Cx, id: DerivedId) -> ir::Symbol {
    generate(cx, id, "destroy", |cx, object| {
        let param = cx.ir.module.scalar(ir::Type::I32);
        let mode = cx.ir.get(param);
        cx.when(mode.clone().equals(Finalize::YES.0), |cx| call_final(cx, id, object));
        if let Some(symbol) = elemental_final(cx.program, id) {
            cx.when(mode.clone().equals(Expr::i32(AS_ELEMENT)), |cx| {
                call::with_views(cx, symbol, std::slice::from_ref(object));
            });
        }
        destroy_components(cx, id, object, &Finalize(mode.clone().min(Finalize::YES.0)));
        if let Some(parent) = parent_part(cx, id, object) {
            call_for_each(cx, &parent, Routine::Destroy, Some(mode));
        }
        vec![Param::Value(param)]
    })
}

/// `destroy_array(descriptor)`, for a type that has final subroutines for arrays.
pub(super) fn array_routine(cx: &mut Cx, id: DerivedId) -> Option<ir::Symbol> {
    (1..=MAX_RANK).any(|rank| is_finalized_whole(cx.program, id, rank)).then(|| {
        generate(cx, id, "destroy_array", |cx, object| {
            let descriptor = Descriptor(object.place());
            let case = |rank: usize| {
                let view =
                    descriptor.view(object.element.clone(), descriptor.address().pointee(), rank, Spacing::Spans);
                let body = cx.block(|cx| destroy(cx, &view, &Finalize::YES));
                Case { ranges: vec![(rank as i128, rank as i128)], body }
            };
            let cases = (1..=MAX_RANK).map(case).collect();
            cx.ir.emit(Stmt::Switch { value: descriptor.rank(), cases, default: Vec::new() });
            Vec::new()
        })
    })
}
