//! The `atomic` construct.

use oxfort_ir::{self as ir, Expr, Op};
use oxfort_sema::intrinsics::Intrinsic;
use oxfort_sema::tree::ReduceOp;
use oxfort_sema::tree::acc::{Atomic, Change, UpdateStep};

use crate::context::Cx;
use crate::element::ir_type;
use crate::value::Scalar;
use crate::view::pin_place;
use crate::{assign, designator, expr, stmt};

pub fn construct(cx: &mut Cx, atomic: &Atomic) {
    // A false `if` only permits an access that is not atomic (2.12).
    super::condition(cx, atomic.condition.as_ref());
    cx.span = atomic.target.span.or(cx.span);
    stmt::mark_position(cx, cx.span);
    let ty = ir_type(atomic.target.ty);
    let old = cx.ir.scalar(ty);
    let before = cx.ir.get(old);
    let update = match &atomic.change {
        Change::None => None,
        Change::Write(value) => {
            let value = expr::number(cx, value);
            Some(cx.ir.fix(value))
        }
        Change::Update(steps) => {
            Some(steps.iter().fold(before.clone(), |value, step| apply(cx, step, value)).convert(ty))
        }
    };
    let target = designator::view(cx, &atomic.target).place();
    let target = pin_place(&mut cx.ir, target);
    cx.ir.emit(ir::Stmt::Atomic(Box::new(ir::Atomic { target, old, update: update.clone() })));
    if let Some(capture) = &atomic.capture {
        cx.span = capture.variable.span.or(cx.span);
        stmt::mark_position(cx, cx.span);
        assign::number(cx, &capture.variable, update.filter(|_| capture.is_after).unwrap_or(before));
    }
}

/// Evaluates the step's own operand now, since the result may be computed again and again.
fn apply(cx: &mut Cx, step: &UpdateStep, value: Expr) -> Expr {
    let operand = expr::number(cx, &step.operand);
    let mut operands = [value, cx.ir.fix(operand)].map(|operand| Scalar::number(step.ty, operand));
    if step.is_reversed {
        operands.reverse();
    }
    let [left, right] = &operands;
    let result = match step.op {
        ReduceOp::Operator(op) => expr::binary(cx, op, left.clone(), right.clone()),
        ReduceOp::Intrinsic(Intrinsic::Max) => left.expr().max(right.expr()),
        ReduceOp::Intrinsic(Intrinsic::Min) => left.expr().min(right.expr()),
        ReduceOp::Intrinsic(Intrinsic::Iand) => left.expr() & right.expr(),
        ReduceOp::Intrinsic(Intrinsic::Ior) => left.expr() | right.expr(),
        ReduceOp::Intrinsic(_) => left.expr().binary(Op::Xor, right.expr()),
    };
    Scalar::number(step.ty, result).expr()
}
