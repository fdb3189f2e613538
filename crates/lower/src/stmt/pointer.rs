//! Pointer assignment (10.2.2).

use oxfort_ir::{Expr, Place};
use oxfort_sema::tree::{self, ExprKind, PointerAssign, PointerBounds};

use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::element::Element;
use crate::holder::{Holder, Length};
use crate::view::{Dim, View, distance, product};
use crate::{checks, expr};

pub fn assignment(cx: &mut Cx, assignment: &PointerAssign) {
    let pointer = designator::holder(cx, &assignment.pointer).pinned(cx);
    let Some(target) = point_to(cx, &pointer, &assignment.target, &assignment.bounds) else { return };
    if pointer.rank != Some(0) && cx.frame.region.is_none() {
        pointer.descriptor().set_starts_inside(&mut cx.ir, starts_inside(&target.place()));
    }
}

/// Whether a place lies after the start of the object that it is part of, so that no allocation starts there.
fn starts_inside(place: &Place) -> Expr {
    let mut whole = place;
    while let Place::Field(base, _) | Place::Element(base, _) = whole {
        whole = base;
    }
    Expr::i64(0).lt(distance(whole, place))
}

/// Associates `pointer` with `target`.
pub fn point(cx: &mut Cx, pointer: &Holder, target: &tree::Expr, bounds: &PointerBounds) {
    point_to(cx, pointer, target, bounds);
}

/// Gives the target, evaluated, unless it is a whole pointer or allocatable, or no data.
fn point_to(cx: &mut Cx, pointer: &Holder, target: &tree::Expr, bounds: &PointerBounds) -> Option<View> {
    if target.kind == ExprKind::Null {
        pointer.nullify(cx);
        return None;
    }
    if pointer.ty.is_procedure() {
        let address = expr::scalar(cx, target).expr();
        cx.ir.store(pointer.address_place(), address);
        return None;
    }
    let associate = |cx: &mut Cx, view: View| {
        check_length(cx, pointer, &view.element);
        let view = with_bounds(cx, view, bounds).pinned(&mut cx.ir);
        pointer.associate(cx, &view);
        view
    };
    match designator::entity(cx, target) {
        Entity::Holder(other) if matches!(bounds, PointerBounds::OfTarget) && other.rank == pointer.rank => {
            let other = other.pinned(cx);
            if cx.options.checks.bounds {
                cx.when(other.exists(), |cx| check_length(cx, pointer, &other.element(cx)));
            }
            pointer.copy_from(cx, &other);
        }
        Entity::Holder(other) => {
            cx.if_else(other.exists(), |cx| _ = associate(cx, other.view(cx)), |cx| pointer.nullify(cx))
        }
        entity => {
            let view = entity.view(cx);
            return Some(associate(cx, view));
        }
    }
    None
}

fn check_length(cx: &mut Cx, pointer: &Holder, target: &Element) {
    if let Length::Fixed(_) = pointer.len {
        checks::lengths(cx, &pointer.element(cx), target, "the pointer and its target");
    }
}

fn with_bounds(cx: &mut Cx, mut target: View, bounds: &PointerBounds) -> View {
    match bounds {
        PointerBounds::OfTarget => target,
        PointerBounds::Lower(lower) => {
            target.dims.iter_mut().zip(lower).for_each(|(dim, lower)| dim.lower = expr::index(cx, lower));
            target
        }
        PointerBounds::Remap(bounds) => {
            let dim = |(lower, upper): &(_, _)| {
                Dim::between(expr::index(cx, lower), expr::index(cx, upper)).fixed(&mut cx.ir)
            };
            let dims: Vec<_> = bounds.iter().map(dim).collect();
            let (size, room) = (product(dims.iter().map(|dim| dim.extent.clone())), target.count());
            // The size of an assumed-size target is negative.
            let is_short = room.clone().ge(Expr::i64(0)) & room.clone().lt(size.clone());
            checks::forbid(cx, is_short, "the pointer has {} elements, but its target only {}", &[size, room]);
            let mut stride: Expr =
                if target.rank() == 1 { target.strides().remove(0) } else { target.element.size.clone() };
            let mut strides = Vec::new();
            for dim in &dims {
                strides.push(stride.clone());
                stride = dim.extent.clone() * stride;
            }
            View::strided(target.element.clone(), target.place(), dims, strides, false)
        }
    }
}
