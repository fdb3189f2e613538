//! WHERE (10.2.3).

use oxfort_ir::Expr;
use oxfort_sema::tree::{self, Arg, ExprKind, Program, Stmt, StmtKind, Type, Where};

use crate::context::Cx;
use crate::element::Element;
use crate::value::{Array, Scalar};
use crate::{assign, call, designator, expr, memory};

const MASK: Type = Type::Logical(1);

/// `enclosing` is the control mask of the WHERE that this one is in.
pub fn construct(cx: &mut Cx, construct: &Where, enclosing: Option<&Array>) {
    let mut pending = enclosing.cloned();
    for (number, (condition, body)) in construct.arms.iter().enumerate() {
        let condition = under(cx, pending.as_ref(), [condition], |cx| expr::array(cx, condition));
        let mut control = both(cx, pending.clone(), condition, false);
        let is_last = number + 1 == construct.arms.len() && construct.otherwise.is_empty();
        // A mask that one assignment alone uses is computed along with it.
        let is_used_once = matches!(&body[..], [Stmt { kind: StmtKind::Assign { value, .. }, .. }] if impure_calls(cx.program, value).is_empty());
        if !(is_last && is_used_once) {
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
                let value = under(cx, Some(mask), [value], |cx| expr::value(cx, value));
                let target = designator::view(cx, target);
                assign::masked(cx, &target, &value, Some(mask));
            }
            StmtKind::Call(reference) => {
                let operands = reference.args.iter().filter_map(Arg::expr);
                under(cx, Some(mask), operands, |cx| call::subroutine(cx, reference, Some(mask)))
            }
            StmtKind::Where(inner) => construct(cx, inner, Some(mask)),
            _ => cx.unsupported(stmt.span, "this statement in WHERE"),
        });
    }
}

/// Runs `lower`, such that the impure elemental functions in `operands` are called only where `mask` is true.
fn under<'t, T>(
    cx: &mut Cx,
    mask: Option<&Array>,
    operands: impl IntoIterator<Item = &'t tree::Expr>,
    lower: impl FnOnce(&mut Cx) -> T,
) -> T {
    let program = cx.program;
    let calls = operands.into_iter().flat_map(|operand| impure_calls(program, operand));
    cx.frame.masked = calls.filter_map(|call| Some((std::ptr::from_ref(call), mask?.clone()))).collect();
    let value = lower(cx);
    cx.frame.masked.clear();
    value
}

/// The references to impure elemental functions that a mask reaches: those among elemental operations (10.2.3.2).
fn impure_calls<'t>(program: &Program, expr: &'t tree::Expr) -> Vec<&'t tree::Call> {
    let (mut pending, mut calls) = (vec![expr], Vec::new());
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            _ if expr.is_scalar() => {}
            ExprKind::Paren(operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Convert(operand)
            | ExprKind::Resize { value: operand, .. } => pending.push(operand),
            ExprKind::Binary(_, left, right) => pending.extend([&**left, right]),
            ExprKind::Intrinsic(call) if call.intrinsic.is_elemental() => pending.extend(call.args.iter().flatten()),
            ExprKind::Call(call) if program[call.interface].is_elemental => {
                calls.extend((!program[call.interface].is_pure).then_some(&**call));
                pending.extend(call.args.iter().filter_map(Arg::expr));
            }
            _ => {}
        }
    }
    calls
}
