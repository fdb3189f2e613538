//! Pointer assignment (10.2.2).

use oxfort_ir::Expr;
use oxfort_sema::tree::{self, ExprKind, PointerAssign, PointerBounds};

use crate::context::Cx;
use crate::designator::{self, Entity};
use crate::expr;
use crate::holder::Holder;
use crate::view::{Dim, View};

pub fn assignment(cx: &mut Cx, assignment: &PointerAssign) {
    let pointer = designator::holder(cx, &assignment.pointer).pinned(cx);
    point(cx, &pointer, &assignment.target, &assignment.bounds);
}

/// Associates `pointer` with `target`.
pub fn point(cx: &mut Cx, pointer: &Holder, target: &tree::Expr, bounds: &PointerBounds) {
    if target.kind == ExprKind::Null {
        return pointer.nullify(cx);
    }
    if pointer.ty.is_procedure() {
        let address = expr::scalar(cx, target).expr();
        return cx.ir.store(pointer.address_place(), address);
    }
    let associate = |cx: &mut Cx, view: View| {
        let view = with_bounds(cx, view, bounds).pinned(&mut cx.ir);
        pointer.associate(cx, &view);
    };
    match designator::entity(cx, target) {
        Entity::Holder(other) if matches!(bounds, PointerBounds::OfTarget) && other.rank == pointer.rank => {
            let other = other.pinned(cx);
            pointer.copy_from(cx, &other);
        }
        Entity::Holder(other) => {
            cx.if_else(other.exists(), |cx| associate(cx, other.view(cx)), |cx| pointer.nullify(cx))
        }
        entity => {
            let view = entity.view(cx);
            associate(cx, view);
        }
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
