//! WHERE (10.2.3).

use oxfort_ir::Expr;
use oxfort_sema::tree::{Stmt, StmtKind, Type, Where};

use crate::context::Cx;
use crate::element::Element;
use crate::value::{Array, Scalar};
use crate::{assign, call, designator, expr, memory};

const MASK: Type = Type::Logical(1);

/// `enclosing` is the control mask of the WHERE that this one is in.
pub fn construct(cx: &mut Cx, construct: &Where, enclosing: Option<&Array>) {
    let mut pending = enclosing.cloned();
    for (number, (condition, body)) in construct.arms.iter().enumerate() {
        let condition = expr::array(cx, condition);
        let mut control = both(cx, pending.clone(), condition, false);
        let is_last = number + 1 == construct.arms.len() && construct.otherwise.is_empty();
        // A mask that one assignment alone uses is computed along with it.
        if !(is_last && matches!(body[..], [Stmt { kind: StmtKind::Assign { .. }, .. }])) {
            control = Array::stored(memory::copy(cx, &control.into()));
        }
        statements(cx, body, &control);
        pending = Some(both(cx, pending, control, true));
    }
    if let Some(pending) = pending {
        statements(cx, &construct.otherwise, &pending);
    }
}

/// True where `outer` is and `inner`, which is evaluated only there, differs from `negated`.
fn both(cx: &mut Cx, outer: Option<Array>, inner: Array, negated: bool) -> Array {
    Array::computed(cx, Element::number(MASK), inner.extents.clone(), move |cx, indices| {
        let outer = outer.as_ref().map_or(Expr::bool(true), |outer| outer.at(cx, indices).condition());
        let inner = |cx: &mut Cx| {
            let holds = inner.at(cx, indices).condition();
            if negated { !holds } else { holds }
        };
        let holds = if outer.as_int().is_some() { inner(cx) } else { cx.choose(outer, inner, |_| Expr::bool(false)) };
        Scalar::number(MASK, holds)
    })
}

fn statements(cx: &mut Cx, body: &[Stmt], mask: &Array) {
    for stmt in body {
        cx.nested(|cx| match &stmt.kind {
            StmtKind::Assign { target, value } => {
                let (value, target) = (expr::value(cx, value), designator::view(cx, target));
                assign::masked(cx, &target, &value, Some(mask));
            }
            StmtKind::Call(reference) => call::subroutine(cx, reference, Some(mask)),
            StmtKind::Where(inner) => construct(cx, inner, Some(mask)),
            _ => cx.unsupported(stmt.span, "this statement in WHERE"),
        });
    }
}
