//! Pointer assignment (10.2.2).

use oxfort_ir::{Expr, Place};
use oxfort_sema::tree::{self, ExprKind, Part, PointerAssign, PointerBounds};

use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::element::Element;
use crate::holder::{Holder, Length};
use crate::view::{Dim, View, distance, product};
use crate::{checks, expr};

pub fn assignment(cx: &mut Cx, assignment: &PointerAssign) {
    let pointer = designator::holder(cx, &assignment.pointer).pinned(cx);
    let is_marked = pointer.rank != Some(0) && !pointer.ty.is_procedure() && cx.frame.region.is_none();
    let inherited = is_marked.then(|| comes_from_inside(cx, &assignment.target));
    let target = point_to(cx, &pointer, &assignment.target, &assignment.bounds);
    if let Some((offset, inherited)) = target.zip(inherited) {
        let is_inside = Expr::i64(0).lt(offset.clone()) | (offset.equals(Expr::i64(0)) & inherited);
        pointer.descriptor().set_starts_inside(&mut cx.ir, is_inside);
    }
}

/// Whether `target` is, or is a section of, an array pointer that is known to start inside an allocation.
fn comes_from_inside(cx: &mut Cx, target: &tree::Expr) -> Expr {
    let Some(mut whole) = target.as_designator().cloned() else { return Expr::bool(false) };
    whole.parts.pop_if(|part| matches!(part, Part::Subscripts(_)));
    // Subscripts on the way to it must not be evaluated twice.
    let is_plain = whole.parts.iter().all(|part| matches!(part, Part::Component(_)));
    let object = cx.program.objects_along(&whole).next_back();
    if !is_plain || !object.is_some_and(|object| object.is_pointer() && object.rank() > 0) {
        return Expr::bool(false);
    }
    let whole = tree::Expr { kind: ExprKind::Designator(whole), ..target.clone() };
    let is_inside = designator::holder(cx, &whole).descriptor().starts_inside();
    cx.ir.fix(is_inside)
}

/// The number of bytes by which a place follows the start of the object that it is part of.
fn offset_in_whole(place: &Place) -> Expr {
    let mut whole = place;
    while let Place::Field(base, _) | Place::Element(base, _) = whole {
        whole = base;
    }
    distance(whole, place)
}

/// Associates `pointer` with `target`.
pub fn point(cx: &mut Cx, pointer: &Holder, target: &tree::Expr, bounds: &PointerBounds) {
    point_to(cx, pointer, target, bounds);
}

/// Gives the target's offset in its whole object, unless a descriptor was copied or the target is no data.
fn point_to(cx: &mut Cx, pointer: &Holder, target: &tree::Expr, bounds: &PointerBounds) -> Option<Expr> {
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
            cx.if_else(other.exists(), |cx| _ = associate(cx, other.view(cx)), |cx| pointer.nullify(cx));
            return Some(Expr::i64(0));
        }
        entity => {
            let view = entity.view(cx);
            return Some(offset_in_whole(&associate(cx, view).place()));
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
