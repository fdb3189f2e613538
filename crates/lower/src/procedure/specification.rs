//! The bounds and lengths that declarations give.

use oxfort_ir::{Builder, Expr};
use oxfort_sema::tree::{self, ArraySpec, Bounds, CharLen, Object};

use crate::context::Cx;
use crate::element::Element;
use crate::expr;
use crate::view::Dim;

pub fn evaluate(cx: &mut Cx, expr: &tree::Expr) -> Expr {
    let value = expr::index(cx, expr);
    cx.ir.fix(value)
}

/// The declared type, with its length evaluated now. `assumed` is the length that `len=*` takes.
pub fn declared_element(cx: &mut Cx, object: &Object, assumed: Option<Expr>) -> Element {
    let len = match &object.len {
        Some(CharLen::Constant(len)) => Some(Expr::i64(*len)),
        Some(CharLen::Expr(len)) => Some(expr::index(cx, len).max(Expr::i64(0))),
        Some(CharLen::Assumed) => assumed,
        Some(CharLen::Deferred) | None => None,
    };
    Element::of(cx.program, object.ty, len).fixed(&mut cx.ir)
}

/// The bounds of an explicit-shape or assumed-size array, evaluated now. Empty for anything else.
pub fn declared_dims(cx: &mut Cx, object: &Object) -> Vec<Dim> {
    dims(cx, object, |_, lower, upper| Dim::between(lower, upper))
}

/// The same for an array that is still to get its storage.
pub fn requested_dims(cx: &mut Cx, object: &Object) -> Vec<Dim> {
    dims(cx, object, Dim::requested)
}

fn dims(cx: &mut Cx, object: &Object, between: fn(&mut Builder, Expr, Expr) -> Dim) -> Vec<Dim> {
    let (bounds, last_lower) = match &object.array {
        ArraySpec::Explicit(bounds) => (bounds, None),
        ArraySpec::AssumedSize { leading, last_lower } => (leading, Some(last_lower)),
        _ => return Vec::new(),
    };
    let dim = |bounds: &Bounds| {
        let (lower, upper) = (evaluate(cx, &bounds.lower), expr::index(cx, &bounds.upper));
        between(&mut cx.ir, lower, upper).fixed(&mut cx.ir)
    };
    let mut dims: Vec<_> = bounds.iter().map(dim).collect();
    dims.extend(last_lower.map(|lower| Dim { lower: evaluate(cx, lower), extent: Expr::i64(-1) }));
    dims
}
